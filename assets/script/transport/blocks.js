// The compressed blocks of an export, and the tables in them. export/packing.py writes those.

/** @import { Values } from "../common/types.js" */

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

  /** Every distinct piece that a slot may hold. @param {string} slot */
  column(slot) {
    const { keys, slots, rows } = this.stored;
    const start = (keys.length + slots.indexOf(slot)) * rows;
    return [...new Set(this.#cells.slice(start, start + rows))].filter((piece) => piece !== null);
  }

  /** @param {Values} values @param {Values | null | undefined} shown */
  isStale(values, shown) {
    return !shown || this.stored.reads.some((name) => shown[name] !== values[name]);
  }
}

/** A block's bytes, from the text that a page or a script holds. @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** Blocks by their names. Each is loaded and opened once. */
export class Blocks {
  /** @type {Map<string, Promise<any>>} */
  #opened = new Map();

  /** @param {(name: string) => BlobPart | Promise<BlobPart>} load Gives a block's gzipped bytes. */
  constructor(load) {
    this.load = load;
  }

  /**
   * @template T
   * @param {string} name
   * @param {(json: any, numbers: Uint8Array) => T} read Called the first time only.
   * @returns {Promise<T>}
   */
  open(name, read) {
    const opening = this.#opened.get(name) ?? this.#unpack(name).then((both) => read(...both));
    this.#opened.set(name, opening);
    opening.catch(() => this.#opened.delete(name)); // The next request tries again.
    return opening;
  }

  /** @param {string} name @returns {Promise<[any, Uint8Array]>} */
  async #unpack(name) {
    const stream = new Blob([await this.load(name)]).stream().pipeThrough(new DecompressionStream("gzip"));
    const all = new Uint8Array(await new Response(stream).arrayBuffer());
    const end = all.indexOf(10) + 1;
    return [JSON.parse(new TextDecoder().decode(all.subarray(0, end))), all.subarray(end)];
  }
}
