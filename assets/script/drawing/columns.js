// For column vectors, a heatmap or a table of weights is transposed, and its labels follow.
// Text needs no script: what differs is written both ways, and notation.css shows one.

/** @import { Columns } from "../common/types.js" */

/**
 * A source's columns as this plot or table shows them, in the page's notation.
 * @param {Element} box
 * @param {string} name
 * @param {Columns} columns
 * @returns {Columns}
 */
export function inNotation(box, name, columns) {
  /** @type {HTMLElement | null} */
  const holder = box.closest('[data-notation="columns"] :is([data-transposes], [data-relabels])');
  if (!holder) return columns;
  if (holder.dataset.transposes === name && columns.image?.length) {
    /** @type {number[][]} */
    const rows = columns.image[0];
    const image = [rows[0].map((_, column) => rows.map((row) => row[column]))];
    const { y, dw, dh } = columns;
    return { ...columns, image, y: [y[0] + dh[0] - dw[0]], dw: dh, dh: dw }; // Its top stays.
  }
  const labels = JSON.parse(holder.dataset.relabels ?? "{}");
  return columns.name ? { ...columns, name: columns.name.map((text) => labels[text] ?? text) } : columns;
}
