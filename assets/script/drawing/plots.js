// A view's Bokeh plots: built once, in the theme's colours, and then only given new numbers.

import { findAll, whenLaidOut } from "../common/dom.js";
/** @import { Columns, Shell } from "../common/types.js" */
import { asImage, draw, embed, forget, readDocument, surfaceOf } from "./bokeh.js";
import { inNotation } from "./columns.js";

const OFF_SCREEN_DELAY = 150; // ms. Plots that nobody sees wait until the others are painted.
const TYPE_SIZES = /(_font_size":(?:\{"type":"value","value":)?"|"min_border_\w+":)([\d.]+)/g;

export class Plots {
  /** @type {Map<string, object>} The properties that frames have set, by model. */
  props = new Map();
  /** @type {Map<string, Columns>} */
  sources = new Map();
  /** @type {any} */
  document = null;
  /** @type {any} */
  #views = null;
  /** @type {Map<string, any>} */
  #named = new Map();
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {Set<Element>} */
  #inSight = new Set();
  /** @type {Set<any>} The plots that wait for their fold to open. */
  #undrawn = new Set();
  #timer = 0;
  #theme = "";

  /** @param {HTMLElement} section @param {Shell["plots"]} plots */
  constructor(section, { document: content, models }) {
    this.section = section;
    this.content = content;
    this.models = models;
    this.boxes = findAll(section, "[data-plot]");
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries)
        this.#inSight[isIntersecting ? "add" : "delete"](target);
    });
    for (const box of this.boxes) observer.observe(box);
    section.addEventListener("toggle", () => this.#drawUnfolded(), { capture: true });
  }

  /** Draws the plots, unless they are drawn in this theme. @param {string} theme */
  async build(theme) {
    const type = Number(document.documentElement.style.getPropertyValue("--plot-type")) || 1; // for a projector
    if (`${theme} ${type}` === this.#theme) return;
    this.#theme = `${theme} ${type}`;
    await whenLaidOut(this.section);
    const style = getComputedStyle(this.section);
    const themed = JSON.stringify(this.content).replace(/var\((--\w+)\)/g, (_, name) =>
      style.getPropertyValue(name).trim(),
    );
    this.remove();
    const shown = readDocument(
      JSON.parse(themed.replace(TYPE_SIZES, (_, key, size) => key + Math.round(size * type))),
    );
    this.document = shown;
    this.#named = new Map([...this.document.all_models].map((model) => [model.name, model]));
    this.#pour(new Set(Object.values(this.models).flat()));
    const views = await embed(shown, this.section);
    if (shown !== this.document) return; // It has been built anew meanwhile.
    this.#views = views;
    this.#undrawn = new Set(shown.roots());
    await this.#drawUnfolded();
  }

  async #drawUnfolded() {
    const [views, undrawn] = [this.#views, this.#undrawn];
    for (const plot of undrawn) {
      // A layout may leave out a plot that does not apply.
      const box = this.boxes.find((each) => each.dataset.plot === plot.name);
      if (!box || box.closest("details:not([open])") || views !== this.#views) continue;
      undrawn.delete(plot);
      const view = await draw(views, plot, box);
      if (views === this.#views) hoverOnTap(surfaceOf(view));
      else view.remove();
    }
  }

  remove() {
    this.#views?.clear();
    this.#views = null;
    this.#undrawn = new Set();
    forget(this.document);
  }

  /** Bokeh's view of a plot, for bokeh.js. @param {string} name */
  view(name) {
    return this.#named.has(name) ? this.#views?.get(this.#named.get(name)) : undefined;
  }

  /** @param {Iterable<string>} names Of the sources and models that have changed. */
  update(names) {
    if (!this.document) return;
    for (const name of names) this.#changed.add(name);
    const urgent = this.boxes.filter((box) => this.#inSight.has(box) || box.closest(".stage"));
    const shown = urgent.flatMap((box) => this.models[box.dataset.plot ?? ""]);
    this.#pour(new Set(shown.filter((name) => this.#changed.has(name))));
    // The others' sources are current at once for whoever reads them, but nothing is told to paint.
    for (const name of this.#changed) {
      const columns = this.sources.get(name);
      if (columns && !columns.image) Object.assign(this.#named.get(name)?.data ?? {}, this.#drawn(name));
    }
    clearTimeout(this.#timer);
    if (this.#changed.size)
      this.#timer = setTimeout(() => this.#pour(new Set(this.#changed)), OFF_SCREEN_DELAY);
  }

  /** A source's columns, in the page's notation. @param {string} name */
  #drawn(name) {
    const box = this.boxes.find((each) => this.models[each.dataset.plot ?? ""].includes(name));
    return inNotation(box ?? this.section, name, { ...this.sources.get(name) });
  }

  /** @param {Set<string>} names */
  #pour(names) {
    for (const name of names) {
      const model = this.#named.get(name);
      if (!model) continue;
      const columns = this.#drawn(name);
      if (columns.image) columns.image = columns.image.map(asImage);
      if (Object.keys(columns).length) model.setv({ data: columns }, { check_eq: false });
      if (this.props.has(name)) model.setv(this.props.get(name));
      this.#changed.delete(name);
    }
  }
}

/**
 * A finger cannot hover, so a tap stands for a pointer that rests there until the next touch or key.
 * @param {HTMLElement} surface
 */
function hoverOnTap(surface) {
  surface.addEventListener("click", ({ clientX, clientY }) => {
    // Without its `view`, an event does not know how far the page has scrolled.
    const point = (/** @type {string} */ type) =>
      surface.dispatchEvent(new PointerEvent(type, { clientX, clientY, isPrimary: true, view: window }));
    const resting = new AbortController();
    const leave = () => {
      resting.abort();
      point("pointerout");
    };
    point("pointermove");
    for (const type of ["pointerdown", "keydown", "popstate"]) {
      addEventListener(type, leave, { capture: true, signal: resting.signal });
    }
  });
}
