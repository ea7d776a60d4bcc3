// The picture of a network: columns of bars, and wires between them. The stylesheet lays out its
// parts (page/picture.html), a frame gives their numbers, and a Bokeh plot behind them draws both.
// The only arithmetic here shades a wire, by its bar times its weight. NumPy made every bar and number.

import { element, findAll } from "../common/dom.js";
/** @import { Columns } from "../common/types.js" */
import { explain } from "./arithmetic.js";
import { marksOf } from "./marks.js";
/** @import { Things } from "./motion.js" */
import { Motion } from "./motion.js";

export class Picture {
  /** @type {Things} The frame's own boxes, bars, wires and bodies, wherever the motion has come to. */
  #things = {};
  /** @type {string | undefined} A bar's `data-unit`, such as "hidden 3". */
  #pointed;
  #motion = new Motion((things) => {
    for (const [name, marks] of Object.entries(marksOf(things, this.#pointed))) this.fill(name, marks);
  });

  /**
   * @param {HTMLElement} figure
   * @param {Map<string, Columns>} sources
   * @param {(source: string, rows: Things[]) => void} fill Gives one of the plot's sources its rows.
   */
  constructor(figure, sources, fill) {
    this.figure = figure;
    this.sources = sources;
    this.fill = fill;
    const observer = new ResizeObserver(() => this.show(true));
    for (const part of figure.children) observer.observe(part);
  }

  /** @param {boolean} atOnce */
  show(atOnce) {
    for (const box of findAll(this.figure, "[role=listbox]")) this.#addRows(box);
    if (!this.figure.querySelector(`[data-unit="${this.#pointed}"]`)) this.#pointed = undefined;
    /** @param {string} kind */
    const parts = (kind) => findAll(this.figure, `[data-${kind}]`).filter((each) => each.offsetParent);
    this.#things = {};
    for (const box of parts("bars")) this.#addColumn(box);
    const wires = parts("wires").flatMap(({ dataset }) => this.#addWires(dataset));
    for (const { dataset } of parts("body")) {
      const [columns, lit] = [dataset.body?.split(" "), Number(!("idle" in dataset))];
      this.#things[`body ${columns}`] = { kind: "body", columns, lit, opacity: 1 };
    }
    this.fill("wires", wires);
    this.#motion.moveTo(this.#things, atOnce);
    explain(this.figure, this.#pointed, this.sources, this.#things);
  }

  /** The bar's wires stand out, and its arithmetic is written. @param {string | undefined} unit */
  pointAt(unit) {
    if (unit === this.#pointed) return;
    this.#pointed = unit;
    this.#motion.paint(this.#motion.shown);
    explain(this.figure, unit, this.sources, this.#things);
  }

  /** An element over each bar, which can be pointed at and focused. @param {HTMLElement} box */
  #addRows(box) {
    const { bars = "", group = bars } = box.dataset;
    const values = this.sources.get(bars)?.value ?? [];
    if (values.length === box.childElementCount) return;
    box.replaceChildren();
    box.tabIndex = values.length ? 0 : -1;
    for (const i of values.keys()) {
      const row = element("i", { role: "option", ariaLabel: `${i}`, tabIndex: -1 });
      box.appendChild(row).dataset.unit = `${group} ${i}`;
    }
    box.parentElement?.style.setProperty("--rows", `${values.length || ""}`);
  }

  /** Its place is in shares of the figure, so it holds on a scaled slide too. @param {HTMLElement} box */
  #addColumn(box) {
    const { bars = "", name = bars, group = name, row, outline = "", zero = 0.5 } = box.dataset;
    const [whole, own] = [this.figure, box].map((each) => each.getBoundingClientRect());
    const [left, right] = [own.left, own.right].map((x) => (x - whole.left) / whole.width);
    const [top, height] = [own.top - whole.top, own.height].map((y) => y / whole.height);
    this.#things[`box ${name}`] = { left, right, top, height, zero: Number(zero), pixels: box.offsetHeight };

    const source = this.sources.get(bars) ?? { value: [] };
    const values = row ? [source.value[Number(row)]].flat() : source.value;
    if (!values.length || "idle" in box.dataset) return;
    const outlines = source[outline] ?? [];
    const largest = Math.max(...[...values, ...outlines].map(Math.abs)) || 1;
    const reach = this.sources.get("reach")?.[bars]?.[0] ?? largest;
    const [shares, count] = [values.map((value) => value / reach), values.length];
    // What is in `frame` does not glide. So an outline stands still, and its bar is seen to leave it.
    const frame = { values, largest, outlines: outlines.map((value) => value / reach) };
    this.#things[name] = { kind: "bars", name, group, frame, shares, count, opacity: 1 };
  }

  /** Gives what each of these wires carries. @param {DOMStringMap} dataset */
  #addWires({ wires = "", from = "", to = "", through, row = "0" }) {
    if (!this.#things[from] || !this.#things[to]) return [];
    /** @type {{values: number[], largest: number}} */
    const { values, largest } = this.#things[from].frame;
    const source = this.sources.get(wires);
    /** @type {number[][]} Without weights, each bar has one wire, to the bar of the same number. */
    const weights = source?.weights[+row] ?? values.map((_, i) => values.map((_, j) => Number(i === j)));
    const carried = values.map((value, i) => weights[i].map((weight) => value * weight));
    const strong = largest * (source ? 1.9 * source.typical[+row] : 1.2);
    const shares = carried.map((each) => each.map((value) => value / strong));
    const frame = { values, weights, carried, count: source ? weights.flat().length : values.length };
    this.#things[`wires ${from} ${to}`] = { kind: "wires", from, to, through, frame, shares, opacity: 1 };
    return carried.flat().map((value) => ({ value }));
  }
}
