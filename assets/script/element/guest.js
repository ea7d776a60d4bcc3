// A lesson in an <ffn-widget>: it follows the element's attributes and the page's look, and reports changes.

import { element, find } from "../common/dom.js";
import { _ } from "../common/language.js";
/** @import { Lesson } from "../state/lesson.js" */
/** @import { Site } from "./site.js" */
/** @import { Turn, Values } from "../common/types.js" */
/** @import { View } from "../drawing/view.js" */
import { pick } from "../state/choices.js";
import { Link } from "../state/link.js";
import { isOurKey } from "./keys.js";
import { fitSlide, heightToKeep } from "./room.js";
import { lookOf, watchLook } from "./surroundings.js";

// These attributes belong to HTML or to a framework, and are no settings.
const HTML_ATTRIBUTE =
  /^(id|class|style|title|hidden|lang|dir|slot|part|role|tabindex|inert|name|markdown|(on|data-|aria-|_).*|.*[:@].*)$/;
const NEEDS_A_FRAME = ["tour", "present"];
const REOPENS = ["view", "figure", "settings", "notation", "theme", ...NEEDS_A_FRAME];

export class Guest {
  /** @type {Lesson | null} */
  #lesson = null;
  #closing = new AbortController();
  #reported = "";
  #isByLearner = false;
  #look = "";

  /** @param {HTMLElement} host @param {Site} site */
  constructor(host, site) {
    this.host = host;
    this.site = site;
    this.inner = element("div", { className: "guest" });
    this.inner.dataset.address = new URL("index.html", site.address).href;
    this.holder = element("div", {}, this.inner);
  }

  /** @returns {Values} */
  get #attributes() {
    const given = [...this.host.attributes].filter(({ name }) => !HTML_ATTRIBUTE.test(name));
    return Object.fromEntries(given.map(({ name, value }) => [name, value]));
  }

  /** It is done when the first frame, or a message, is there. @param {string} body @param {Values} earlier */
  async open(body, earlier) {
    const { signal } = this.#closing;
    const given = { ...this.#attributes, ...earlier };
    const query = { ...pick(given, (name, text) => text && !NEEDS_A_FRAME.includes(name)), embed: "1" };
    // The page's outline is its author's, so we add no landmark and no title to it.
    const html = body.replace(/<(\/?)(header|main|footer)\b/g, "<$1div");
    const lesson = this.site.player.open(this.inner, { html, query, wholePage: false });
    this.#lesson = lesson;
    find(lesson.root, "h1").hidden = true;
    this.#takeLook();
    watchLook(this.holder, () => this.#takeLook(), signal);
    lesson.onShown.push((view, _, turn) => this.#onShown(view, turn));
    // A site's own shortcuts, such as "s" for its search, cannot see that a field has the focus.
    for (const type of /** @type {const} */ (["keydown", "keyup", "keypress"])) {
      this.holder.addEventListener(type, (event) => isOurKey(event) && event.stopPropagation());
    }
    await new Promise((resume) => lesson.inTurn(() => resume(null)));
    await this.#keepRoom();
    this.#watchRoom(signal);
  }

  /** Whether these attributes could be followed without opening the lesson anew. @param {string[]} names */
  follow(names) {
    const lesson = this.#lesson;
    const changed = names.filter((name) => !HTML_ATTRIBUTE.test(name));
    if (!lesson || !changed.length) return true;
    const hasFailed = !lesson.open && !lesson.busy;
    if (hasFailed || changed.some((name) => REOPENS.includes(name))) return false;
    const { start } = this.site.contents;
    const texts = changed.map((name) => [name, this.host.getAttribute(name) ?? start[name] ?? ""]);
    lesson.change(new Link(Object.fromEntries(texts)).settings, "program");
    return true;
  }

  /** Gives what it showed, less what these attributes overrule. @param {string[]} changed @returns {Values} */
  close(changed) {
    const { open, views = {} } = this.#lesson ?? {};
    this.#closing.abort();
    for (const view of Object.values(views)) view.plots.remove();
    this.holder.remove();
    const isSameView = !changed.includes("view") && open?.name === (this.#lesson?.opening.view ?? "");
    return isSameView
      ? pick(open?.shown ?? {}, (name) => !changed.includes(name) && !open?.implied.includes(name))
      : {};
  }

  #takeLook() {
    const lesson = this.#lesson;
    const look = lookOf(this.host);
    const key = JSON.stringify(look);
    if (!lesson || key === this.#look) return;
    this.#look = key;
    const { root } = lesson;
    const isOnPaper = (lesson.page.theme || look.theme) === look.theme;
    root.dataset.theme = lesson.page.theme || look.theme;
    root.style.setProperty("--font", look.font);
    root.style.setProperty("--paper", isOnPaper ? look.paper : "");
    root.style.setProperty("--panel", isOnPaper ? look.panel : "");
    root.classList.toggle("on-paper", isOnPaper);
    lesson.drawPlots();
  }

  /** @param {View} view @param {Turn} turn */
  #onShown(view, { cause, changes }) {
    // Python's late answer has no changes of its own, and belongs to whoever asked last.
    if (cause !== "program") this.#isByLearner = cause !== "opening";
    else if (Object.keys(changes).length) this.#isByLearner = false;
    view.section.role = "group";
    find(view.section, "h2").hidden = true; // It still names the group.
    if (cause === "opening" || cause === "program") this.#checkAttributes(view);
    if (cause !== "opening" && cause !== "control") this.#keepRoom();
    const [earlier, now] = [this.#reported, JSON.stringify([view.name, view.shown])];
    this.#reported = now;
    if (!this.#isByLearner || now === earlier) return;
    this.host.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: { ...view.shown } }));
  }

  /** A URL ignores an unknown name. Here it is a mistake that the author should see. @param {View} view */
  #checkAttributes(view) {
    const { settings, page } = new Link(this.#attributes);
    if (view.name !== this.#lesson?.opening.view) return;
    const names = Object.keys(view.shown ?? {}).join(", ");
    for (const name of Object.keys(settings).filter((each) => !(each in view.specs))) {
      this.#lesson.alerts.add(
        _("This view has no setting “%(name)s”. Use one of: %(names)s.", { name, names }),
      );
    }
    for (const name of NEEDS_A_FRAME.filter((each) => each in page)) {
      this.#lesson.alerts.add(
        _("“%(name)s” works on the lesson’s own page, and not in this element. Put that page in an iframe.", {
          name,
        }),
      );
    }
  }

  /** Keeps the text below where it is when a caption grows or shrinks. */
  async #keepRoom() {
    const { open, root } = this.#lesson ?? {};
    if (!open || !root?.clientWidth) return;
    const captions = await (await this.site.player.stored(open.name)).longestCaptions(open.shown ?? {});
    this.inner.style.minHeight = `${heightToKeep(root, open, captions)}px`;
  }

  /** @param {AbortSignal} signal */
  #watchRoom(signal) {
    let width = this.inner.clientWidth;
    const observer = new ResizeObserver(() => {
      fitSlide(this.host, this.holder);
      if (width === this.inner.clientWidth) return;
      width = this.inner.clientWidth;
      this.#takeLook(); // While it was hidden, no transition ran.
      this.#keepRoom();
    });
    observer.observe(this.holder);
    signal.addEventListener("abort", () => observer.disconnect());
    this.inner.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("summary, [data-action]"))
        requestAnimationFrame(() => this.#keepRoom());
    });
    document.fonts.ready.then(() => this.#keepRoom());
  }
}
