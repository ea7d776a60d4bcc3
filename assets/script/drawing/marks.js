// The shapes that Bokeh draws for a picture's bodies, wires and bars, at one moment of their motion.

/** @import { Things } from "./motion.js" */

const FAINTEST = 0.05; // A fainter wire could not be seen.
const BEND = 0.42; // how far along a wire the handles of its curve reach
const ALONG = Array.from({ length: 21 }, (_, i) => i / 20);

/** The height of a bar's middle. Bars that come or go do so at the bottom. @param {Things} box @param {number} count @param {number} i */
const middleOf = (box, count, i) => box.top + (box.height * (Math.min(i, count - 1) + 0.5)) / count;

/** Points along a curve of the same shape as a wire. @param {number[]} start @param {number[]} end */
function curve([x0, y0], [x1, y1]) {
  const across = (/** @type {number} */ t) => t ** 3 + 3 * t * (1 - t) * (BEND + t * (1 - 2 * BEND));
  return ALONG.map((t) => [x0 + (x1 - x0) * across(t), y0 + (y1 - y0) * t * t * (3 - 2 * t)]);
}

/** The network's shape, around its columns. @param {Things} body @param {Things} things */
function bodyOf({ columns, lit, opacity }, things) {
  /** @type {Things[]} */
  const boxes = columns.map((/** @type {string} */ name) => things[`box ${name}`]);
  if (!boxes.every(Boolean)) return [];
  /** @param {(box: Things) => number} edge */
  const side = (edge) =>
    boxes.slice(1).flatMap((box, i) => curve([boxes[i].right, edge(boxes[i])], [box.left, edge(box)]));
  const points = [...side((box) => box.top), ...side((box) => box.top + box.height).reverse()];
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return { xs, ys, opacity: lit * opacity, edge: (1 - lit) * opacity };
}

/** Each bar lies in a track, from one side of its column to the other. @param {Things} column @param {Things} things */
function barsOf({ name, count, opacity, shares, frame }, things) {
  const box = things[`box ${name}`];
  const [width, half, pitch] = [box.right - box.left, (0.37 * box.height) / count, box.pixels / count];
  const [left, right, zero] = [box.left, box.right, box.left + box.zero * width];
  const end = (share = 0) => zero + 0.96 * share * (1 - box.zero) * width;
  return shares.map((/** @type {number} */ sign, /** @type {number} */ i) => {
    const [top, bottom] = [-half, half].map((offset) => middleOf(box, count, i) + offset);
    // Thin bars would drown in their outlines.
    const ink = i < frame.outlines.length ? opacity * Math.min(1, pitch / 17) : 0;
    const outline = end(frame.outlines[i]);
    return { left, right, top, bottom, zero, end: end(sign), outline, sign, opacity, ink };
  });
}

/** @param {Things} fan @param {Things} things @param {string} [pointed] */
function wiresOf({ from, to, through, frame, shares, opacity }, things, pointed) {
  const [start, end, left, right] = [things[from], things[to], things[`box ${from}`], things[`box ${to}`]];
  const [x0, x1, centre] = [left.right, right.left, left.top + left.height / 2];
  const [cx0, cx1] = [x0 + BEND * (x1 - x0), x1 - BEND * (x1 - x0)];
  // Wires that pass a column are spread as wide as it is, and draw tight as it folds away.
  const spread = Math.max(1, (things[`box ${through}`]?.height ?? 0) / left.height) ** 1.3;
  // The more wires share the room, the finer each one is.
  const room = Math.min(1.3, Math.sqrt(Math.max(left.pixels, right.pixels) / frame.count));
  const [group, place] = pointed?.split(" ") ?? [];
  return shares.flatMap((/** @type {number[]} */ row, /** @type {number} */ i) =>
    row.flatMap((sign, j) => {
      const isPointed = (group === start.group && i === +place) || (group === end.group && j === +place);
      const strength = Math.min(1, Math.abs(sign));
      const usual = Math.min(0.9, 0.85 * room * strength) * (pointed ? 0.2 : 1);
      const shade = Math.sqrt(opacity) * (isPointed ? Math.min(1, 2 * Math.sqrt(strength)) : usual);
      if (shade < FAINTEST) return [];
      const [y0, y1] = [middleOf(left, start.count, i), middleOf(right, end.count, j)];
      const [cy0, cy1] = [y0, y1].map((y) => centre + spread * (y - centre));
      const width = isPointed ? 1.2 + 2.6 * strength : Math.max(1, 3 * room * strength - 1.2);
      return { x0, y0, x1, y1, cx0, cy0, cx1, cy1, sign, shade, width };
    }),
  );
}

/** The rows of each of the plot's sources. @param {Things} things @param {string} [pointed] */
export function marksOf(things, pointed) {
  /** @param {string} kind */
  const all = (kind) => Object.values(things).filter((thing) => thing.kind === kind);
  return {
    drawn_bodies: all("body").flatMap((body) => bodyOf(body, things)),
    drawn_wires: all("wires").flatMap((fan) => wiresOf(fan, things, pointed)),
    drawn_bars: all("bars").flatMap((column) => barsOf(column, things)),
  };
}
