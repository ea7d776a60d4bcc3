// Getting about: the menu of views, links, and bringing what a link promises into sight.

import { find, findAll, within } from "../common/dom.js";
/** @import { Lesson } from "./lesson.js" */
/** @import { View } from "../drawing/view.js" */
/** @import { Turn } from "../common/types.js" */
import { Link } from "./link.js";

export class Navigation {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    const links = findAll(lesson.root, ".menu [data-view]");
    this.titles = Object.fromEntries(
      links.map((link) => [link.dataset.view ?? "", find(link, "b").textContent]),
    );
    this.path = findAll(lesson.root, ".path a").map((link) => link.dataset.view);
    this.menu = /** @type {HTMLDetailsElement} */ (find(lesson.root, ".menu"));
    this.onward = find(lesson.root, ".onward");
    lesson.onShown.push((_view, _answer, { cause, afresh }) => {
      if (["control", "button", "link"].includes(cause) && !afresh) this.onward.classList.add("acted");
    });
    lesson.actions["sum-up"] = () => {
      find(lesson.root, ".ending").focus({ preventScroll: true });
      find(lesson.root, ".ending").scrollIntoView();
    };
    lesson.root.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.menu.open) return;
      this.menu.open = false;
      find(this.menu, "summary").focus();
    });
    this.adoptLinks(lesson.root);
    lesson.root.addEventListener("click", (event) => {
      if (!within(event, ".menu > summary")) this.menu.open = false;
      const link = /** @type {HTMLAnchorElement | null} */ (within(event, "a[href^='?']:not([target])"));
      if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const { view } = link.dataset;
      const target = Link.parse(link.getAttribute("href") ?? "");
      if (!view) return lesson.follow(target);
      if (link.closest(".back")) return lesson.dispatch({ cause: "back", view });
      // The menu names a good opening, but leads back to a view as the learner left it.
      const wasChosen = Object.keys(lesson.state.choices).some((key) => key.startsWith(`${view}.`));
      const changes = wasChosen && !link.closest(".onward") ? {} : target.settings;
      lesson.dispatch({ cause: "menu", view, changes });
    });
  }

  /** A link to a view that this file does not hold becomes plain text. @param {HTMLElement} holder */
  adoptLinks(holder) {
    for (const link of findAll(holder, "a[href]")) {
      const href = link.getAttribute("href") ?? "";
      const view = href.startsWith("?") && Link.parse(href).view;
      if (/^https?:/.test(href)) Object.assign(link, { target: "_blank", rel: "noopener" });
      if (!view || view in this.titles) continue;
      link.replaceWith(...(link.matches(".see") ? [] : link.childNodes));
    }
  }

  /** @param {View | null} from @param {View} to @param {Turn} turn */
  moved(from, to, { cause }) {
    const { root, boot, state } = this.lesson;
    for (const link of findAll(root, "nav [data-view]")) {
      link.ariaCurrent = link.dataset.view === to.name ? "page" : null;
    }
    this.#leadOn(to);
    this.#point(find(root, ".back"), state.origin?.view);
    if (boot.wholePage) document.title = `${this.titles[to.name]} · ${find(root, "h1").textContent}`;

    if (!from) return; // Focus and scrolling move only after a click, never when the page opens.
    if (cause !== "step") find(to.section, "h2").focus({ preventScroll: true });
    if (boot.wholePage) scrollTo(0, cause === "back" ? to.scroll : 0);
    // The course page around a tall frame, or a notebook, may have scrolled as well.
    if (cause !== "back") find(to.section, "h2").scrollIntoView({ block: "nearest" });
  }

  /** On the path, the way on stands under the stage. Its last stop leads to the ending. @param {View} view */
  #leadOn({ name, section }) {
    const names = Object.keys(this.titles);
    const isLastStop = name === this.path.at(-1);
    // A detour from the path, as from Prediction into one FFN, leads on to the path's next stop.
    const stop = [name, this.lesson.state.origin?.view].find((view) => this.path.slice(0, -1).includes(view));
    const next = isLastStop ? undefined : names[names.indexOf(stop ?? name) + 1];
    this.#point(this.onward, next);
    this.onward.hidden = !next && !isLastStop;
    this.onward.classList.remove("acted");
    find(this.onward, "a").hidden = isLastStop;
    find(this.onward, "button").hidden = !isLastStop;
    this.lesson.root.classList.toggle("at-the-end", !next);
    const isOnPath = this.path.includes(name);
    (isOnPath ? find(section, ".stage") : find(this.lesson.root, "[data-views]")).after(this.onward);
  }

  /** Leads a link to a view, by its title and its question. @param {HTMLElement} holder @param {string} [view] */
  #point(holder, view) {
    holder.hidden = !view;
    if (!view) return;
    const entry = find(this.menu, `[data-view="${view}"]`);
    Object.assign(find(holder, "a"), { href: entry.getAttribute("href") }).dataset.view = view;
    find(holder, "[data-title]").textContent = this.titles[view];
    const question = find(entry, "span").textContent;
    for (const each of findAll(holder, "[data-question]")) each.textContent = question;
  }

  /**
   * Scrolls no further than it must. Where the screen cannot hold a whole stage, its verdict
   * matters most. A field is shown together with the stage that it changes.
   * @param {View} view
   * @param {string} selector
   */
  reveal(view, selector) {
    const [target = find(view.section, ".stage")] = view.all(selector);
    for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
      fold.open = true;
    }
    if (!target.offsetParent && target.closest(".more")) this.expand(true);
    const stage = target.closest(".secondary, .controls") ? view.all(".stage, .stage .verdict") : [];
    const verdicts = findAll(target, ".verdict").slice(0, 1);
    for (const each of [...stage, target, ...verdicts]) each.scrollIntoView({ block: "nearest" });
  }

  /** Shows or hides what an embedded view keeps under More. @param {boolean} expanded */
  expand(expanded) {
    this.lesson.root.classList.toggle("expanded", expanded);
    if (expanded) for (const fold of findAll(this.lesson.root, ".refinements")) fold.setAttribute("open", "");
    find(this.lesson.root, "[data-action=more]").setAttribute("aria-expanded", String(expanded));
  }
}
