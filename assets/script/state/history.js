// The browser's history and storage. An entry holds only its number: what it showed is in the state,
// which the tab keeps for its next load. Where it cannot, the entry's address holds most of it.

/** @import { Event, State } from "./state.js" */
import { isFramed } from "../common/dom.js";
import { Link } from "./link.js";

export class History {
  /** The query with which this page was first opened. On a course page, that is the teacher's. */
  first = /** @type {string} */ (history.state?.first ?? location.search);
  #visit = history.state?.visit ?? Math.random();
  #key;
  #state;
  #timer = 0;
  /** @type {URL | null} */
  #unwritten = null;

  /** @param {() => State} state @param {(event: Event) => void} onTravel */
  constructor(state, onTravel) {
    const frame = Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window);
    this.#key = `ffn-state:${location.pathname}${isFramed ? `${this.first}:${frame}` : ""}`;
    this.#state = state;
    addEventListener("pagehide", () => this.#keep());
    addEventListener("popstate", () => {
      this.#unwritten = null;
      onTravel(this.arrival);
    });
  }

  /** The event of arriving at the browser's current entry. @returns {Event} */
  get arrival() {
    const { view, settings, page } = Link.parse(location.search);
    return { cause: "back", to: history.state?.place, view, changes: settings, page };
  }

  /**
   * What an earlier load of this visit left. A course page opens its frame at the first address again.
   * @param {string[]} views An export may have been replaced by one without the view that was open.
   * @returns {State | undefined}
   */
  resume(views) {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    try {
      const { state, first, visit } = JSON.parse(sessionStorage.getItem(this.#key) ?? "{}");
      // Chromium drops an entry's state if its address changes while it is being reloaded.
      const isOurs = isFramed || (history.state ? visit === this.#visit : load?.type === "reload");
      if (!isOurs || !views.includes(state?.shown.view)) return;
      [this.first, this.#visit] = [first, visit];
      return state;
    } catch {
      // A frame may have no storage.
    }
  }

  #keep() {
    try {
      sessionStorage.removeItem(this.#key); // If the new state is too large, the old one must not return.
      sessionStorage.setItem(
        this.#key,
        JSON.stringify({ state: this.#state(), first: this.first, visit: this.#visit }),
      );
    } catch {
      // The next load has only the address.
    }
  }

  /** Soon, and at most a few times a second, since browsers refuse a flood of these. @param {URL} url */
  replace(url) {
    this.#unwritten = url;
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      this.flush();
      this.#keep();
    }, 100);
  }

  /** A frame leaves its course page's history alone. @param {URL} url */
  push(url) {
    this.flush(history.state?.place);
    this.write(isFramed ? "replaceState" : "pushState", url);
  }

  flush(place = this.#state().place) {
    if (this.#unwritten) this.write("replaceState", this.#unwritten, place);
    this.#unwritten = null;
  }

  /** @param {"pushState" | "replaceState"} how @param {URL | string} url */
  write(how, url, place = this.#state().place) {
    try {
      history[how]({ first: this.first, visit: this.#visit, place }, "", url);
    } catch {
      // A sandboxed frame may not change its address. Share still gives the right link.
    }
  }
}
