// Getting about: the menu of views, links, and bringing what a link promises into sight.

/** @import { Lesson } from "./lesson.js" */
/** @import { View } from "./view.js" */
/** @import { Asked } from "./types.js" */
import { readQuery } from "./address.js";
import { find, findAll, within } from "./dom.js";

export class Navigation {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    const links = findAll(lesson.root, "nav .views a");
    this.titles = Object.fromEntries(links.map((link) => [link.dataset.view ?? "", link.textContent ?? ""]));
    this.adoptLinks(lesson.root);
    lesson.root.addEventListener("click", (event) => {
      const link = /** @type {HTMLAnchorElement | null} */ (within(event, "a[href^='?']:not([target])"));
      if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const { view } = link.dataset;
      if (!view) return lesson.follow(link.getAttribute("href") ?? "");
      lesson.request(view, {}, { onward: !link.closest("nav"), returning: Boolean(link.closest(".back")) });
    });
  }

  /** A link to a view that this file does not hold becomes plain text. @param {HTMLElement} holder */
  adoptLinks(holder) {
    for (const link of findAll(holder, "a[href]")) {
      const href = link.getAttribute("href") ?? "";
      const view = href.startsWith("?") && readQuery(href.split("#")[0]).view;
      if (/^https?:/.test(href)) Object.assign(link, { target: "_blank", rel: "noopener" });
      if (!view || view.toLowerCase() in this.titles) continue;
      link.replaceWith(...(link.matches(".see") ? [] : link.childNodes));
    }
  }

  /** @param {View | null} from @param {View} to @param {Asked} asked */
  moved(from, to, asked) {
    const { root, boot } = this.lesson;
    for (const link of findAll(root, "nav .views a")) {
      if (link.dataset.view === to.name) link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }
    const names = Object.keys(this.titles);
    const next = names[names.indexOf(to.name) + 1];
    this.#point(find(root, ".onward"), next, `Next: ${this.titles[next]} →`);
    const back = asked.fresh && asked.linked ? from?.name : undefined;
    this.#point(find(root, ".back"), back, `← Back to ${this.titles[back ?? ""]}`);
    if (boot.wholePage) document.title = `${this.titles[to.name]} · ${find(root, "h1").textContent}`;

    if (!from) return; // Focus and scrolling move only after a click, never when the page opens.
    if (asked.onward || asked.linked) find(to.section, "h2").focus({ preventScroll: true });
    if (boot.wholePage) scrollTo(0, asked.returning ? to.scroll : 0);
    // The course page around a tall frame, or a notebook, may have scrolled as well.
    if (!asked.returning) find(to.section, "h2").scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} holder @param {string | undefined} view @param {string} text */
  #point(holder, view, text) {
    holder.hidden = !view;
    Object.assign(find(holder, "a"), { text, href: `?view=${view}` }).dataset.view = view;
  }

  /**
   * Scrolls no further than it must. Where the screen cannot hold a whole stage, its verdict
   * matters most. A field is shown together with the stage that it changes.
   * @param {View} view
   * @param {string} selector
   */
  reveal(view, selector) {
    const [target = find(view.section, ".stage")] = view.all(selector);
    target.closest("details")?.setAttribute("open", "");
    if (!target.offsetParent && target.closest(".more")) this.expand(true);
    const stage = target.closest(".secondary, .controls") ? view.all(".stage, .stage .verdict") : [];
    const verdicts = findAll(target, ".verdict").slice(0, 1);
    for (const each of [...stage, target, ...verdicts]) each.scrollIntoView({ block: "nearest" });
  }

  /** Shows or hides what an embedded view keeps under More. @param {boolean} expanded */
  expand(expanded) {
    this.lesson.root.classList.toggle("expanded", expanded);
    find(this.lesson.root, "[data-action=more]").setAttribute("aria-expanded", String(expanded));
  }
}
