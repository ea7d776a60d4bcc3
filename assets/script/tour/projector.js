// Fits the page to a projector: the largest type that needs no scrolling, then the tallest plots.
// What is too long even in small type is shown a screen at a time.

import { findAll } from "../common/dom.js";

// The sizes are for a window of 1280 × 720, and grow with it.
const TYPE = { least: 14, most: 23 }; // px
const TYPE_BESIDE_A_STEP = { least: 14, most: 20 };
const STEP_TYPE = { least: 18, most: 26 };
const SLIDE_TYPE = { least: 20, most: 30 };
const LEAST_UNBROKEN = 16; // An equation that would be smaller is broken into lines.
const CROWDED_BELOW = 16; // Rather than go smaller, a view leaves out what it can spare.
const PLOT_TYPE = 1.45; // times the usual
const PLOT = { least: 6, most: 22 }; // rem
const IMAGE = { least: 36, most: 76 }; // vh, on a step's card
const SPARE = 1.4; // rem, so that a verdict can grow by a line without moving anything

/** @param {Element} box */
function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

/**
 * Sets the largest value that fits, or else the least.
 * @param {number} least @param {number} most @param {(value: number) => void} set @param {() => boolean} fits
 */
function largest(least, most, set, fits) {
  let [low, high] = [least, most];
  for (let tries = 0; tries < 7 && low < most; tries++) {
    const value = tries ? (low + high) / 2 : most;
    set(value);
    if (fits()) low = value;
    else high = value;
  }
  set(low);
  return low;
}

export class Projector {
  #fitted = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.page = document.documentElement.style;
  }

  get #scale() {
    return Math.min(innerWidth / 1280, innerHeight / 720);
  }

  /** Plots are drawn anew for this, so it depends on nothing but the window. */
  sizeLabels() {
    this.page.setProperty("--plot-type", Math.max(1, PLOT_TYPE * this.#scale).toFixed(1));
  }

  /** @param {string} scene While this stays the same, sizes change only if they must. */
  fit(scene) {
    const { root } = this;
    const fits = () => !overflows(root);
    const key = `${scene} ${innerWidth} ${innerHeight}`;
    if (key !== this.#fitted || !fits()) {
      if (key !== this.#fitted) root.scrollTop = 0;
      this.#fitted = key;
      root.style.setProperty("--spare", `${SPARE}rem`);
      const setPlot = (/** @type {number} */ size) => root.style.setProperty("--fill", `${size}rem`);
      setPlot(PLOT.least);
      const type = root.matches(".touring") ? TYPE_BESIDE_A_STEP : TYPE;
      for (const crowded of [false, true]) {
        root.classList.toggle("crowded", crowded);
        const size = this.#largestType(type, (text) => this.page.setProperty("font-size", text), fits);
        if (size >= CROWDED_BELOW * this.#scale) break;
      }
      largest(PLOT.least, PLOT.most, setPlot, fits);
      root.style.removeProperty("--spare");
    }
    for (const card of findAll(root, ".tour:not([hidden]) .tour-steps")) {
      const setImage = (/** @type {number} */ size) => root.style.setProperty("--image", `${size}vh`);
      const holds = () => !overflows(card);
      const { scrollTop } = card;
      for (const wide of findAll(card, "article:not([hidden]) :is(math, table)")) this.#fitWidth(wide);
      setImage(IMAGE.least);
      const type = root.matches(".no-stage") ? SLIDE_TYPE : STEP_TYPE;
      this.#largestType(type, (size) => root.style.setProperty("--step-type", size), holds);
      largest(IMAGE.least, IMAGE.most, setImage, holds);
      card.scrollTop = scrollTop;
    }
    this.markMore();
  }

  /** Limits the type of an equation or a table to what its line can hold. @param {HTMLElement} wide */
  #fitWidth(wide) {
    const line = wide.parentElement?.closest("p, li, div, blockquote, details, article");
    if (!line?.clientWidth) return;
    /** It is measured in type so large that it is wider than its line, unless it is very short. */
    const largestType = () => {
      wide.style.fontSize = "100px";
      const width = Math.max(wide.scrollWidth, wide.getBoundingClientRect().width);
      wide.style.fontSize = "";
      return (97 * line.clientWidth) / width;
    };
    wide.classList.remove("broken");
    const least = LEAST_UNBROKEN * this.#scale;
    wide.classList.toggle("broken", wide.matches("math") && largestType() < least);
    wide.style.setProperty(
      "--widest",
      `${Math.min(largestType(), wide.matches(".broken") ? least * 1.25 : 97)}px`,
    );
  }

  /** The step's card and the page, if they hold more in that direction. @param {number} by */
  #withMore(by) {
    const boxes = [...findAll(this.root, ".tour:not([hidden]) .tour-steps"), this.root];
    const hidden = (/** @type {Element} */ box) =>
      by > 0 ? box.scrollHeight - box.clientHeight - box.scrollTop : box.scrollTop;
    return boxes.filter((box) => hidden(box) > 4);
  }

  /** Shows the next or the last screen of what does not fit, and says whether there was one. @param {number} by */
  scroll(by) {
    const box = this.#withMore(by).at(by > 0 ? 0 : -1);
    box?.scrollBy(0, by * 0.8 * box.clientHeight);
    return Boolean(box);
  }

  markMore() {
    const boxes = this.#withMore(1);
    for (const box of [...findAll(this.root, ".tour-steps"), this.root])
      box.classList.toggle("has-more", boxes.includes(box));
  }

  /** @param {typeof TYPE} range @param {(size: string) => void} set @param {() => boolean} fits */
  #largestType({ least, most }, set, fits) {
    const [low, high] = [least, most].map((size) => Math.max(least, size * this.#scale));
    return largest(low, high, (size) => set(`${size.toFixed(1)}px`), fits);
  }

  release() {
    this.#fitted = "";
    this.page.removeProperty("font-size");
    this.page.removeProperty("--plot-type");
  }
}
