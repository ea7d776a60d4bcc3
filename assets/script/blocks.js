// The compressed blocks of an export, and the tables in them. export/packing.py writes those.

/** @import { Values } from "./types.js" */
import { find } from "./dom.js";

/**
 * @typedef {object} Stored
 * @property {string[]} reads The settings whose change makes a row stale.
 * @property {string[]} keys The choices that pick a row.
 * @property {string[]} slots
 * @property {number} rows
 * @property {number[]} back For each cell, how far back its equal is. 0 takes the next piece.
 * @property {(any[] | Numbers)[]} pieces Those that are new in each column.
 */

/** @typedef {{decimals: number, order: number, shapes: number[][]}} Numbers Arrays, stored as bytes. */

/** @param {Stored} stored @param {Uint8Array} bytes */
function piecesOf(stored, bytes) {
  let at = 0;
  const nextWhole = () => {
    let unsigned = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      more = bytes[at] > 127;
      unsigned += (bytes[at++] & 127) * scale;
    }
    return unsigned % 2 ? -(unsigned + 1) / 2 : unsigned / 2;
  };
  return stored.pieces.flatMap((group) => {
    if (Array.isArray(group)) return group;
    const sums = Array(group.order).fill(0);
    const scale = 10 ** group.decimals;
    const nextNumber = () => {
      let whole = nextWhole();
      for (let i = 0; i < sums.length; i++) whole = sums[i] += whole;
      return whole / scale;
    };
    /** @param {number[]} shape @returns {any[]} */
    const nextArray = ([length, ...inner]) => {
      const array = [];
      while (array.length < length) array.push(inner.length ? nextArray(inner) : nextNumber());
      return array;
    };
    return group.shapes.map(nextArray);
  });
}

export class Table {
  /** @type {any[]} Column by column. */
  #cells = [];
  /** @type {Map<string, number>} */
  #rows = new Map();

  /** @param {Stored} stored @param {Uint8Array} numbers */
  constructor(stored, numbers = new Uint8Array()) {
    this.stored = stored;
    const pieces = piecesOf(stored, numbers);
    let next = 0;
    for (const back of stored.back) this.#cells.push(back ? this.#cells.at(-back) : pieces[next++]);
    for (let row = 0; row < stored.rows; row++) {
      this.#rows.set(JSON.stringify(stored.keys.map((_, column) => this.#cell(row, column))), row);
    }
  }

  /** @param {number} row @param {number} column */
  #cell(row, column) {
    return this.#cells[column * this.stored.rows + row];
  }

  /** @param {Values} values @returns {Record<string, any>} Each slot that this state fills. */
  row(values) {
    const { keys, slots } = this.stored;
    const row = this.#rows.get(JSON.stringify(keys.map((name) => values[name])));
    if (row === undefined) throw new Error(`No row is stored for ${JSON.stringify(values)}.`);
    const cells = slots.map((slot, column) => [slot, this.#cell(row, keys.length + column)]);
    return Object.fromEntries(cells.filter(([, piece]) => piece !== null));
  }

  /** @param {Values} values @param {Values | null | undefined} shown */
  isStale(values, shown) {
    return !shown || this.stored.reads.some((name) => shown[name] !== values[name]);
  }
}

/** @type {Promise<any>[]} */
const opened = [];

/**
 * @template T
 * @param {number} number
 * @param {(json: any, numbers: Uint8Array) => T} read Called the first time only.
 * @returns {Promise<T>}
 */
export function block(number, read) {
  if (!opened[number]) {
    const binary = atob(find(document, `#block-${number}`).textContent);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    opened[number] = new Response(stream).arrayBuffer().then((buffer) => {
      const all = new Uint8Array(buffer);
      const end = all.indexOf(10) + 1;
      return read(JSON.parse(new TextDecoder().decode(all.subarray(0, end))), all.subarray(end));
    });
  }
  return opened[number];
}
