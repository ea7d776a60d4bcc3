// What a page leaves for its next load: its state, and the requests that were not answered yet.
// An address bar keeps most of that. A frame has none: its course page opens it at its first address.

/** @import { Entry, Travel } from "./history.js" */
/** @import { Asked, Values } from "../common/types.js" */
import { isFramed } from "../common/dom.js";
import { firstQuery } from "./history.js";

/** @typedef {{entries: Entry[], turns: any[]}} Line */
/** @typedef {{query: string, choices: Values, copies: string[], line: Line}} LastVisit */

/**
 * Turns share the history's entries: a request writes what Back then reads. So JSON gets them by number.
 * @param {(Asked | Travel)[]} turns @param {Entry} current @returns {Line}
 */
export function packLine(turns, current) {
  const entries = [current];
  const number = (entry = current) =>
    entries.includes(entry) ? entries.indexOf(entry) : entries.push(entry) - 1;
  const packed = turns.map((turn) =>
    "left" in turn
      ? { entry: number(turn.entry), left: turn.left.map(number) }
      : { ...turn, entry: number(turn.entry), after: undefined },
  );
  return { entries, turns: packed };
}

/** @param {Line} line @param {Entry} current @returns {(Asked | Travel)[]} */
export function unpackLine({ entries, turns }, current) {
  const entry = (/** @type {number} */ number) =>
    number ? entries[number] : Object.assign(current, entries[0]);
  return turns.map((turn) => ({
    ...turn,
    entry: entry(turn.entry),
    ...(turn.left && { left: turn.left.map(entry) }),
  }));
}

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
