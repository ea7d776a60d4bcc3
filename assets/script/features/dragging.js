// A point that is dragged in a plane. `data-drag` names its setting, the element with `data-window`
// is the square that the plane shows, and `data-grip` is where a finger can take hold. `data-holds`
// names the setting that keeps the square's size, so that it does not shrink under the pointer.

import { find, within } from "../common/dom.js";
import { features } from "../state/lesson.js";

const PULL = 5; // px, within which a whole number is meant

/** The nearest round number. @param {number} share @param {number} pixels @param {number[]} window */
function snapped(share, pixels, [low, high]) {
  const value = low + Math.min(1, Math.max(0, share)) * (high - low);
  const isWhole = (Math.abs(value - Math.round(value)) * pixels) / (high - low) < PULL;
  return Number(value.toFixed(isWhole ? 0 : 1));
}

features.push((lesson) => {
  /** @type {HTMLElement | null} */
  let dragged = null;
  let last = "";

  /** @param {HTMLElement} plane @param {MouseEvent} event */
  const move = (plane, { clientX, clientY }) => {
    const square = find(plane, "[data-window]");
    const { left, bottom, width, height } = square.getBoundingClientRect();
    const window = (square.dataset.window ?? "").split(" ").map(Number);
    const shares = [(clientX - left) / width, (bottom - clientY) / height];
    const point = shares.map((share) => snapped(share, width, window)).join(",");
    const { drag = "", holds = "" } = plane.dataset;
    if (point !== last) lesson.change({ [drag]: point, [holds]: String(-window[0]) });
    last = point;
  };

  const { root } = lesson;
  let byFinger = false;
  root.addEventListener("pointerdown", (event) => {
    const plane = within(event, "[data-drag]");
    byFinger = event.pointerType === "touch" && !within(event, "[data-grip]");
    last = "";
    if (!plane || event.button || byFinger) return;
    dragged = plane;
    plane.setPointerCapture(event.pointerId); // What is under the pointer is redrawn at each move.
    if (!within(event, "[data-grip]")) move(plane, event);
  });
  root.addEventListener("pointermove", (event) => dragged && move(dragged, event));
  for (const type of ["pointerup", "pointercancel"]) {
    root.addEventListener(type, () => {
      dragged = null;
    });
  }
  // Away from the grip, a swipe scrolls the page, and a tap moves the point or marks a unit.
  root.addEventListener("click", (event) => {
    const plane = within(event, "[data-drag]");
    if (plane && byFinger && !within(event, "[data-unit]")) move(plane, event);
  });
  const holdStill = (/** @type {Event} */ event) => dragged && event.preventDefault();
  lesson.onShown.push((view) => {
    for (const plane of view.all("[data-drag]")) {
      plane.addEventListener("touchstart", holdStill, { passive: false });
    }
  });
});
