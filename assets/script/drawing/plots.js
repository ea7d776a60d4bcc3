// A view's Bokeh plots: built once, in the theme's colours, and then only given new numbers.

import { findAll, whenLaidOut } from "../common/dom.js";
/** @import { Columns, Shell } from "../common/types.js" */
import { asImage, draw, embed, forget, readDocument, surfaceOf } from "./bokeh.js";
import { inNotation } from "./columns.js";
import { Motion } from "./motion.js";
import { Picture } from "./picture.js";

const TYPE_SIZES = /(_font_size":(?:\{"type":"value","value":)?"|"min_border_\w+":)([\d.]+)/g;

export class Plots {
  /** @type {any} */
  document = null;
  /** @type {any} */
  #views = null;
  /** @type {Map<string, any>} */
  #named = new Map();
  /** @type {Map<string, Motion>} For each source that glides. */
  #motions = new Map();
  /** @type {Set<any>} The plots that wait for their fold to open. */
  #undrawn = new Set();
  #theme = "";

  /**
   * @param {HTMLElement} section
   * @param {Shell["plots"]} plots
   * @param {{sources: Map<string, Columns>, props: Map<string, object>}} frame What frames have set, by model.
   */
  constructor(section, { document: content, models }, frame = { sources: new Map(), props: new Map() }) {
    this.sources = frame.sources;
    this.props = frame.props;
    this.section = section;
    this.content = content;
    this.models = models;
    this.boxes = findAll(section, "[data-plot]");
    const [figure] = findAll(section, ".picture");
    this.picture = figure && new Picture(figure, this.sources, (name, rows) => this.#fill(name, rows));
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
    this.update(new Set(Object.values(this.models).flat()), true);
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
  update(names, atOnce = false) {
    for (const name of names) {
      const model = this.#named.get(name);
      if (this.props.has(name)) model?.setv(this.props.get(name));
      if (model && this.sources.has(name)) this.#pour(name, atOnce || !model.tags.includes("glides"));
    }
    if ([...names].some((name) => this.models.network_plot?.includes(name))) this.picture?.show(atOnce);
  }

  /** Gives a source the frame's columns, in the page's notation. @param {string} name @param {boolean} atOnce */
  #pour(name, atOnce) {
    const box = this.boxes.find((each) => this.models[each.dataset.plot ?? ""].includes(name));
    const columns = inNotation(box ?? this.section, name, { ...this.sources.get(name) });
    if (columns.image) columns.image = columns.image.map(asImage);
    const motion = this.#motions.get(name) ?? new Motion((shown) => this.#set(name, shown.columns));
    this.#motions.set(name, motion);
    motion.moveTo({ columns }, atOnce);
  }

  /** @param {string} name @param {Columns[]} rows */
  #fill(name, rows) {
    const keys = Object.keys(rows[0] ?? this.#named.get(name)?.data ?? {});
    this.#set(name, Object.fromEntries(keys.map((key) => [key, rows.map((row) => row[key])])));
  }

  /** @param {string} name @param {Columns} data */
  #set(name, data) {
    this.#named.get(name)?.setv({ data }, { check_eq: false });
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
