// What a page leaves for its next load: its state, and the requests that were not answered yet.
// An address bar keeps most of that. A frame has none: its course page opens it at its first address.

/** @import { Asked, Values } from "./types.js" */
import { isFramed } from "./dom.js";
import { firstQuery } from "./history.js";

/** @typedef {{query: string, choices: Values, unanswered: Asked[]}} LastVisit */

function key() {
  const place = Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window);
  return `ffn-visit:${location.pathname}${firstQuery()}:${isFramed ? place : "top"}`;
}

/** @returns {LastVisit | null} */
export function lastVisit() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    return isFramed || load?.type === "reload" ? JSON.parse(sessionStorage.getItem(key()) ?? "null") : null;
  } catch {
    return null; // A frame may have no storage.
  }
}

/** @param {() => LastVisit | null} describe */
export function keepOnLeaving(describe) {
  const name = key(); // By then, the frame may have left its parent.
  addEventListener("pagehide", () => {
    try {
      sessionStorage.setItem(name, JSON.stringify(describe()));
    } catch {
      // It starts afresh next time.
    }
  });
}
