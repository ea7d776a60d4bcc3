// What a page leaves for its next load: its state, and the requests that were not answered yet.
// An address bar keeps most of that. A frame has none: its course page opens it at its first address.

/** @import { Asked, Values } from "./types.js" */
import { isFramed } from "./dom.js";
import { firstQuery } from "./history.js";

/** @typedef {{query: string, choices: Values, unanswered: Asked[]}} LastVisit */

function key() {
  const place = Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window);
  return `ffn-visit:${location.pathname}${isFramed ? `${firstQuery()}:${place}` : ""}`;
}

/** @returns {LastVisit | null} */
export function lastVisit() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    if (!isFramed && load?.type !== "reload") return null;
    const { visit = null, state } = JSON.parse(sessionStorage.getItem(key()) ?? "{}");
    // Chromium drops an entry's state if its address changes while it is being reloaded.
    if (!isFramed && state && !history.state) history.replaceState(state, "");
    return visit;
  } catch {
    return null; // A frame may have no storage.
  }
}

/** @param {() => LastVisit | null} describe */
export function keepOnLeaving(describe) {
  const name = key(); // By then, the frame may have left its parent.
  addEventListener("pagehide", () => {
    try {
      sessionStorage.setItem(name, JSON.stringify({ visit: describe(), state: history.state }));
    } catch {
      // It starts afresh next time.
    }
  });
}
