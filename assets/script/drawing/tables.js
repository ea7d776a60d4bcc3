// "Show the numbers": a plot's own data as a table, drawn only while it is open.

import { element } from "../common/dom.js";
/** @import { Columns } from "../common/types.js" */
import { inNotation } from "./columns.js";

/** @param {unknown} value @returns {string} */
function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return typeof value === "number"
    ? String(Number(value.toPrecision(7))).replaceAll("-", "−")
    : String(value);
}

/** @param {"th" | "td"} tag @param {unknown[]} cells */
function line(tag, cells) {
  return element("tr", {}, ...cells.map((cell) => element(tag, {}, cellText(cell))));
}

/** @param {HTMLElement} box @param {Columns} columns */
export function drawTable(box, columns) {
  /** @type {[name: string, label: string][]} */
  const wanted = JSON.parse(box.dataset.columns ?? "[]");
  /** @type {number[][]} */
  const matrix = inNotation(box, box.dataset.table ?? "", columns).image?.[0] ?? [];
  const headings = wanted.length ? wanted.map(([, label]) => label) : ["#", ...(matrix[0] ?? []).keys()];
  const rows = wanted.length
    ? columns[wanted[0][0]].map((_, i) => wanted.map(([name]) => columns[name][i]))
    : matrix.map((row, i) => [i, ...row]);
  box.hidden = rows.length === 0;
  const caption = element("caption", {}, box.getAttribute("aria-label") ?? "");
  const body = element("tbody", {}, ...rows.map((row) => line("td", row)));
  const head = element("thead", {}, line("th", headings));
  box.replaceChildren(element("table", {}, caption, head, body));
}
