// Traces what the browser has laid out into one SVG file: boxes, text, inline drawings and plots.

import { paint, plainPlot, shape, styledCopy } from "./svg.js";

const COLOUR = /(?:rgba?|color)\([^)]*\)/;
const STOP = new RegExp(`(${COLOUR.source})((?: [\\d.]+(?:%|px))*)`, "g");
const SIDES = ["top", "right", "bottom", "left"];
const FORBIDDEN = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu; // by XML

/** @typedef {{text: Element, left: number, right: number, baseline: number, block: Element}} Line */

/** The element whose lines hold this one. @param {Element} inner @returns {Element} */
function blockOf(inner) {
  const isInline = getComputedStyle(inner).display.startsWith("inline");
  return isInline && inner.parentElement ? blockOf(inner.parentElement) : inner;
}

/** A text's characters, by the line that each stands on. @param {Text} node */
function runsOf(node) {
  /** @type {{text: string, left: number, right: number, top: number}[]} */
  const runs = [];
  const range = document.createRange();
  for (const { 0: character, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const { left, right, top, width } = range.getBoundingClientRect();
    if (!width && /\s/.test(character)) continue;
    const run = runs.at(-1);
    const text = character.replace(/\s/, " ");
    if (!run || (width && Math.abs(top - run.top) > 4)) runs.push({ text, left, right, top });
    else if (!width) run.text += text;
    else
      Object.assign(run, {
        text: run.text + text,
        left: Math.min(run.left, left),
        right: Math.max(run.right, right),
      });
  }
  return runs;
}

export class Tracing {
  /** @type {Element[]} */
  #shapes = [];
  /** @type {Line | null} */
  #line = null;
  #ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

  /** @param {HTMLElement} sheet @param {(box: HTMLElement) => SVGSVGElement} drawPlot */
  constructor(sheet, drawPlot) {
    this.sheet = sheet;
    this.drawPlot = drawPlot;
    this.origin = sheet.getBoundingClientRect();
  }

  /** @param {string} title @param {string} description */
  file(title, description) {
    this.#trace(this.sheet);
    const [width, height] = [Math.ceil(this.origin.width), Math.floor(this.origin.height)];
    const font = getComputedStyle(this.sheet).fontFamily;
    const svg = shape(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "font-family": font },
      shape("title", {}, title),
      shape("desc", {}, description),
      ...this.#shapes,
    );
    const xml = new XMLSerializer().serializeToString(svg).replace(FORBIDDEN, "\uFFFD");
    return `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`;
  }

  /** @param {Element} node */
  #trace(node) {
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility === "hidden") return;
    const { left, top, width, height } = node.getBoundingClientRect();
    const box = { x: left - this.origin.left, y: top - this.origin.top, width, height };
    if (width && height) this.#decorate(box, style);
    if (node instanceof SVGSVGElement) return this.#drawing(node);
    if (node instanceof HTMLElement && node.dataset.plot) {
      this.#shapes.push(shape("svg", box, ...plainPlot(this.drawPlot(node))));
      return;
    }
    for (const child of node.childNodes) {
      if (child instanceof Element) this.#trace(child);
      else if (child instanceof Text) this.#write(child, node, style);
    }
  }

  /** @param {SVGSVGElement} node */
  #drawing(node) {
    const { a: scale, e, f } = node.getScreenCTM() ?? new DOMMatrix();
    const transform = `translate(${e - this.origin.left} ${f - this.origin.top}) scale(${scale})`;
    this.#shapes.push(shape("g", { transform }, ...styledCopy(node, scale)));
  }

  /** Its background and borders. @param {Record<string, number>} box @param {CSSStyleDeclaration} style */
  #decorate(box, style) {
    const { x, y, width, height } = box;
    const radius = Number.parseFloat(style.borderTopLeftRadius);
    const rx = Math.min(radius, height / 2) || null;
    const fill = paint("fill", style.backgroundColor, Number(style.opacity));
    if (fill.fill !== "none") this.#shapes.push(shape("rect", { ...box, rx, ...fill }));
    if (style.backgroundImage.startsWith("linear-gradient") && style.backgroundSize === "auto") {
      this.#shapes.push(shape("rect", { ...box, fill: `url(#${this.#gradient(style.backgroundImage)})` }));
    }
    const [right, bottom] = [x + width, y + height];
    for (const side of SIDES) {
      const edge = style.outlineStyle === "none" ? `border-${side}` : "outline";
      const [size, kind, colour] = ["width", "style", "color"].map((s) =>
        style.getPropertyValue(`${edge}-${s}`),
      );
      const thick = Number.parseFloat(size);
      if (!thick || kind === "none") continue;
      const d = {
        top: `M${x} ${y + thick / 2}H${right}`,
        right: `M${right - thick / 2} ${y}V${bottom}`,
        bottom: `M${x} ${bottom - thick / 2}H${right}`,
        left: `M${x + thick / 2} ${y}V${bottom}`,
      }[side];
      const dashes = { dashed: `${3 * thick} ${2 * thick}`, dotted: `${thick} ${thick}` }[kind];
      this.#shapes.push(
        shape("path", { d, ...paint("stroke", colour), "stroke-width": thick, "stroke-dasharray": dashes }),
      );
    }
  }

  /** Defines a gradient that runs down or to the right, and gives its id. @param {string} css */
  #gradient(css) {
    const found = [...css.matchAll(STOP)];
    const stops = found.flatMap(([, colour, places], i) => {
      const { fill, "fill-opacity": opacity } = paint("fill", colour);
      const offsets = places.match(/[\d.]+/g) ?? [(100 * i) / (found.length - 1)];
      const look = fill === "none" ? { "stop-opacity": 0 } : { "stop-color": fill, "stop-opacity": opacity };
      return offsets.map((offset) => shape("stop", { offset: Number(offset) / 100, ...look }));
    });
    const id = `gradient${this.#shapes.length}`;
    const across = css.includes("90deg");
    this.#shapes.push(
      shape("defs", {}, shape("linearGradient", { id, x2: +across, y2: +!across }, ...stops)),
    );
    return id;
  }

  /**
   * Text that runs on is one element, so that it neither gaps nor overlaps in another font.
   * @param {Text} node @param {Element} parent @param {CSSStyleDeclaration} style
   */
  #write(node, parent, style) {
    const isSymbol = parent.localName === "mi" && node.length === 1;
    this.#ruler.font = `${style.fontSize} ${style.fontFamily}`;
    const ascent = this.#ruler.measureText("x").fontBoundingBoxAscent;
    const look = {
      "font-size": Number.parseFloat(style.fontSize),
      "font-weight": Number(style.fontWeight) > 500 ? "bold" : null,
      "font-style": isSymbol || style.fontStyle === "italic" ? "italic" : null,
      ...paint("fill", style.color),
    };
    const block = blockOf(parent);
    for (const { text, left, right, top } of runsOf(node)) {
      const baseline = top + ascent - this.origin.top;
      const line = this.#line;
      const runsOn =
        line?.block === block && Math.abs(line.right - left) < 1 && Math.abs(line.baseline - baseline) < 1;
      if (line && runsOn) line.right = right;
      else this.#line = { text: shape("text", { y: baseline }), left, right, baseline, block };
      this.#extend(/** @type {Line} */ (this.#line), shape("tspan", look, text));
    }
  }

  /** @param {Line} line @param {Element} words */
  #extend({ text, left, right, block }, words) {
    if (!text.hasChildNodes()) this.#shapes.push(text);
    text.append(words);
    text.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
    const atEnd = getComputedStyle(block).textAlign === "right";
    text.setAttribute("x", ((atEnd ? right : left) - this.origin.left).toFixed(2));
    if (atEnd) text.setAttribute("text-anchor", "end");
  }
}
