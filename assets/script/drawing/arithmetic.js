// Shows the sentence about the bar that is pointed at, and fills its blanks with the frame's numbers.

import { findAll } from "../common/dom.js";

/** @import { Columns } from "../common/types.js" */
/** @import { Things } from "./motion.js" */

const LONGEST_SUM = 8; // Of a longer sum, only the largest few terms are written.

/** @param {number} value */
const written = (value) => String(Number(value.toPrecision(3))).replaceAll("-", "−");
/** @param {number} value */
const factor = (value) => (value < 0 ? `(${written(value)})` : written(value));

/** @param {{values: number[], weights: number[][], carried: number[][]}} wires @param {number} to */
function sumOf({ values, weights, carried }, to) {
  const term = (/** @type {number} */ from) => `${factor(values[from])}×${factor(weights[from][to])}`;
  if (values.length <= LONGEST_SUM) return [...values.keys()].map(term).join(" + ");
  const largest = [...values.keys()].sort((a, b) => Math.abs(carried[b][to]) - Math.abs(carried[a][to]));
  return [...largest.slice(0, 4).map((from) => `${term(from)} [#${from}]`), "⋯"].join(" + ");
}

/** @param {HTMLElement} figure @param {string | undefined} pointed @param {Map<string, Columns>} sources @param {Things} things */
export function explain(figure, pointed, sources, things) {
  const [group, place] = pointed?.split(" ") ?? [];
  for (const sentence of findAll(figure, "[data-explains]")) {
    // A figure of one column has no wires, and so no sum.
    const sums = findAll(sentence, "[data-sum]").map((blank) => ({
      blank,
      wires: things[`wires ${blank.dataset.sum}`],
    }));
    sentence.hidden = sentence.dataset.explains !== group;
    if (sentence.hidden) continue;
    for (const { blank, wires } of sums) blank.textContent = wires ? sumOf(wires.frame, +place) : "…";
    for (const blank of findAll(sentence, "[data-place]")) blank.textContent = place;
    for (const blank of findAll(sentence, "[data-value]")) {
      const [source, column] = blank.dataset.value?.split(" ") ?? [];
      blank.textContent = written(sources.get(source)?.[column][+place]);
    }
  }
}
