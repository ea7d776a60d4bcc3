// Plain SVG, which a slide program or rsvg-convert draws as a browser does: no CSS, and no newer attributes.

/** @typedef {Record<string, string | number | null | undefined>} Attributes */

const SVG = "http://www.w3.org/2000/svg";
// How far a text's baseline lies below its anchor, in ems.
/** @type {Record<string, number>} */
const BASELINES = {
  central: 0.35,
  middle: 0.3,
  hanging: 0.75,
  "text-before-edge": 0.9,
  "text-after-edge": -0.2,
};
const STROKE = ["stroke-linecap", "stroke-linejoin"];
const FONT = ["font-size", "font-style", "font-weight", "text-anchor"];
// Bokeh's shapes that only catch the pointer, and its outlines of text, which have no colour.
const UNSEEN = "path[fill=none][stroke=none]:not(defs *), text[fill=none], text:empty";
const GEOMETRY = /^(d|points|transform|[cr]?[xy][12]?|r|width|height)$/;

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) made.setAttribute(name, String(typeof value === "number" ? +value.toFixed(2) : value));
  }
  made.append(...children);
  return made;
}

/**
 * A computed colour as hex, with its opacity apart.
 * @param {"fill" | "stroke"} name @param {string} colour @param {number} opacity
 * @returns {Attributes}
 */
export function paint(name, colour, opacity = 1) {
  const [red, green, blue, alpha = 1] = (colour.match(/[\d.]+(e-\d+)?/g) ?? []).map(Number);
  if (red === undefined || !alpha) return { [name]: "none" };
  const full = colour.startsWith("color(") ? 255 : 1; // color-mix() counts from 0 to 1
  const hex = [red, green, blue].map((part) =>
    Math.round(part * full)
      .toString(16)
      .padStart(2, "0"),
  );
  return { [name]: `#${hex.join("")}`, [`${name}-opacity`]: alpha * opacity < 1 ? alpha * opacity : null };
}

/** @param {Element} text @param {string} baseline @param {string} size */
function lower(text, baseline, size) {
  const drop = (BASELINES[baseline] ?? 0) * Number.parseFloat(size);
  text.setAttribute("y", (Number(text.getAttribute("y")) + drop).toFixed(2));
  text.removeAttribute("dominant-baseline");
}

/**
 * An element of an inline drawing, with its styles as attributes.
 * @param {Element} node
 * @param {number} scale Of the drawing, on the page.
 * @returns {Element[]}
 */
export function styledCopy(node, scale) {
  const style = getComputedStyle(node);
  if (style.display === "none") return [];
  const own = [...node.attributes].filter(({ name }) => GEOMETRY.test(name));
  const placed = {
    ...Object.fromEntries(own.map(({ name, value }) => [name, value])),
    opacity: style.opacity === "1" ? null : style.opacity,
  };
  if (node.matches("svg, g")) {
    const children = [...node.children].flatMap((child) => styledCopy(child, scale));
    return [shape("g", node.matches("g") ? placed : {}, ...children)];
  }
  /** @param {string[]} names */
  const copied = (names) => Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
  /** @param {string} lengths */
  const stroked = (lengths) =>
    lengths.replace(/([\d.]+)px/g, (_, n) => (n / (style.vectorEffect === "none" ? 1 : scale)).toFixed(2));
  const fill = paint("fill", style.fill, Number(style.fillOpacity));
  const stroke = paint("stroke", style.stroke, Number(style.strokeOpacity));
  if (stroke.stroke !== "none") {
    const sizes = {
      "stroke-width": stroked(style.strokeWidth),
      "stroke-dasharray": stroked(style.strokeDasharray),
    };
    Object.assign(stroke, copied(STROKE), sizes);
  }
  const isText = node.matches("text");
  // A halo is a second copy underneath.
  const coats = style.paintOrder.startsWith("stroke") ? [stroke, fill] : [{ ...fill, ...stroke }];
  return coats.map((coat) => {
    const attributes = { fill: "none", ...placed, ...coat, ...(isText ? copied(FONT) : {}) };
    const copy = shape(node.localName, attributes, isText ? (node.textContent ?? "") : "");
    if (isText) lower(copy, style.dominantBaseline, style.fontSize);
    return copy;
  });
}

/** What Bokeh drew. @param {SVGSVGElement} plot */
export function plainPlot(plot) {
  for (const each of plot.querySelectorAll(UNSEEN)) each.remove();
  for (const text of plot.querySelectorAll("text")) {
    lower(text, text.getAttribute("dominant-baseline") ?? "", text.getAttribute("font-size") ?? "0");
    text.removeAttribute("font-family");
  }
  for (const image of plot.querySelectorAll("image")) {
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", image.getAttribute("href") ?? "");
    image.removeAttributeNS(null, "href");
  }
  return [...plot.children];
}
