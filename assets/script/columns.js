// From row vectors to column vectors, in writing: xW₁ becomes W₁x. Every text is written once, for rows.

/** @import { Columns } from "./types.js" */

const FACTOR = /[Wb][₁₂]|./g;
// Only in the order of rows, so that a text is never turned back.
const PRODUCT = /(?:(?<![\p{L}\d])[xh]|b₁|W₁(?=W₂))(?:W[₁₂])+/gu;
const OF_A_MATRIX = /\b(row|column)(?= of (?:W|$))/g;
// These rows are lines of a picture or of a table.
const DRAWN = /\bcolumns?\b|\brow for each\b/i;

/**
 * A token's "row" becomes a "vector", which is true however a picture lays it out.
 * @param {string} text
 * @param {boolean} beforeMatrix An equation that names a matrix follows it.
 */
export function turnText(text, beforeMatrix = false) {
  const turned = text.replace(PRODUCT, (product) => (product.match(FACTOR) ?? []).reverse().join(""));
  if (/\b(row|column) of W/.test(text) || (beforeMatrix && /\b(row|column) of $/.test(text))) {
    return turned.replace(OF_A_MATRIX, (word) => (word === "row" ? "column" : "row"));
  }
  if (DRAWN.test(text)) return turned;
  return turned.replace(/\b[Rr]ow(?=s?\b)/g, (word) => (word === "row" ? "vector" : "Vector"));
}

/** "8 × 32" as "32 × 8". @param {string} text */
export function turnShape(text) {
  return text.split(" × ").reverse().join(" × ");
}

/**
 * @typedef {object} Term A symbol, a bracket with what it holds, or a function with its argument.
 * @property {Element[]} nodes
 * @property {"matrix" | "vector" | "function" | "space" | "other"} kind
 */

/** @param {Element} node @returns {Term["kind"]} */
function kindOf(node) {
  const symbol = (node.localName === "msub" ? node.children[0] : node).textContent ?? "";
  if (node.localName === "mspace") return "space";
  if (symbol === "W") return "matrix";
  if (/^[xyzhb]$/.test(symbol)) return "vector";
  return /^(φ|σ|\p{L}[\p{L}-]+)$/u.test(symbol) ? "function" : "other";
}

/** Takes nodes up to a closing bracket, and gives their terms, turned. @param {Element[]} nodes */
function turnedTerms(nodes) {
  /** @type {Term[]} */
  const terms = [];
  while (nodes.length && nodes[0].textContent !== ")") {
    const [node] = nodes.splice(0, 1);
    /** @type {Term} */
    let term = { nodes: [node], kind: kindOf(node) };
    if (node.textContent === "(") {
      const inside = turnedTerms(nodes);
      const name = terms.at(-1)?.kind === "function" ? terms.pop()?.nodes : [];
      term = {
        nodes: [...(name ?? []), node, ...inside.flatMap((each) => each.nodes), ...nodes.splice(0, 1)],
        kind: inside.every((each) => each.kind === "matrix") ? "matrix" : "vector",
      };
    }
    if (term.kind === "matrix" && terms.at(-1)?.kind === "space") terms.pop();
    const left = terms.at(-1);
    if (term.kind === "matrix" && (left?.kind === "matrix" || left?.kind === "vector")) {
      const gap = kindOf(left.nodes[0]) === "function" ? [thinSpace(node)] : [];
      left.nodes = [...term.nodes, ...gap, ...left.nodes];
    } else terms.push(term);
  }
  return terms;
}

/** @param {Element} beside */
function thinSpace(beside) {
  const space = document.createElementNS(beside.namespaceURI, "mspace");
  space.setAttribute("width", "0.167em");
  return space;
}

/**
 * An equation's nodes in their new order: each matrix stands before what it multiplies.
 * @param {Element[]} nodes
 */
export function turnEquation(nodes) {
  const [times, ...more] = nodes.filter((node) => node.localName === "mo");
  if (times?.textContent === "×" && !more.length) {
    const place = nodes.indexOf(times); // a shape
    return [...nodes.slice(place + 1), times, ...nodes.slice(0, place)];
  }
  const rest = [...nodes];
  return [...turnedTerms(rest).flatMap((term) => term.nodes), ...rest];
}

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
  return columns.name
    ? { ...columns, name: columns.name.map((text) => labels[text] ?? turnText(text)) }
    : columns;
}
