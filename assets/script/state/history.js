// The browser's history: an entry for each link that was followed, and the address of the current one.

/** @import { Undo, Values } from "../common/types.js" */
import { isFramed } from "../common/dom.js";

/**
 * @typedef {object} Entry
 * @property {string} [view]
 * @property {Values} [values] All of that view's, also those that its address leaves out.
 * @property {Undo} [undo] For what the link that led here replaced, in any view.
 */

/** @typedef {{entry: Entry, left: Entry[]}} Travel Back or Forward: where it led, and what it undid. */

/** The query with which this page was first opened. Its address has moved on since. */
export function firstQuery() {
  return /** @type {string} */ (history.state?.first ?? location.search);
}

export class History {
  /** @type {number} The current entry's. A request belongs to the entry in which it was made. */
  place = history.state?.place ?? 0;
  /** @type {Entry[]} A reply may come after its entry was left, when the browser's is out of reach. */
  #entries = [];
  #first = firstQuery();
  #timer = 0;
  /** @type {URL | null} */
  #unwritten = null;

  /** @param {(travel: Travel) => void} onTravel */
  constructor(onTravel) {
    this.#entries[this.place] = history.state?.entry ?? {};
    addEventListener("popstate", () => {
      const [from, to] = [this.place, history.state?.place ?? this.place];
      this.#entries[to] = history.state?.entry ? (this.#entries[to] ?? history.state.entry) : {};
      const [entry, ...left] = this.#entries.slice(to, Math.max(from, to) + 1);
      this.#unwritten = null;
      this.place = to;
      onTravel({ entry, left: Array.from(left, (each) => each ?? {}).reverse() });
    });
  }

  /** The current entry, for a request to write to when its answer comes. */
  get entry() {
    return this.#entries[this.place];
  }

  /** Soon, and at most a few times a second, since browsers refuse a flood of these. @param {URL} url */
  replace(url) {
    this.#unwritten = url;
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      this.#flush();
    }, 100);
  }

  /** Makes a step for Back. A frame leaves its course page's history alone. @param {URL} url */
  push(url) {
    this.#flush();
    const { view, values } = this.entry;
    if (!isFramed) this.place++;
    this.#entries.splice(this.place, Infinity, { view, values });
    this.#write(isFramed ? "replaceState" : "pushState", url);
  }

  #flush() {
    if (this.#unwritten) this.#write("replaceState", this.#unwritten);
    this.#unwritten = null;
  }

  /** @param {"pushState" | "replaceState"} how @param {URL | string} url */
  #write(how, url) {
    try {
      history[how]({ ...history.state, first: this.#first, place: this.place, entry: this.entry }, "", url);
    } catch {
      // A sandboxed frame may not change its address. Share still gives the right link.
    }
  }

  /** Loads the page anew, as Reload does, and so with all that it holds. @param {URL} url */
  reloadAt(url) {
    this.#unwritten = url;
    this.#flush();
    if (location.href === url.href) location.reload();
    else location.replace(url);
  }

  /** Marks the entry that the page opened on as one of ours, and leaves its address as it is. */
  claim() {
    this.#write("replaceState", location.href);
  }
}
