// In a frame: the course page is told our height, and slides get the keys that we do not use.

import { isFramed } from "../common/dom.js";
import { isOurKey } from "../element/keys.js";
import { newStyleSheet, scopeOf, stylesOf, withOwnScreen } from "../element/styles.js";
import { features } from "../state/lesson.js";

const SLIDE_KEYS = /^(Page(Up|Down)|Arrow\w+|Home|End| )$/;

/** Canvas listens for the first message, and H5P's resizer for the second. @param {number} height */
function tellHeight(height) {
  parent.postMessage({ subject: "lti.frameResize", height }, "*");
  parent.postMessage({ context: "h5p", action: "resize", scrollHeight: height }, "*");
}

/** Plots follow the window's height. Once that follows ours, they must stop, or the two would chase each other. @param {HTMLElement} root */
function stopFollowingWindow(root) {
  document.body.style.setProperty("--screen", root.matches(".embed") ? "540px" : "720px");
  scopeOf(root).adoptedStyleSheets.push(newStyleSheet(withOwnScreen(stylesOf(root))));
}

features.push((lesson) => {
  const { root } = lesson;
  if (!isFramed || !lesson.boot.wholePage) return;

  /** @type {Set<number>} */
  const told = new Set();
  const tell = () => {
    if (!lesson.open || root.matches(".present")) return;
    const height = Math.ceil(root.getBoundingClientRect().bottom + scrollY);
    told.add(height);
    tellHeight(height);
  };
  new ResizeObserver(tell).observe(root);
  lesson.onShown.push(tell);
  addEventListener("message", ({ data }) => data?.context === "h5p" && data.action === "ready" && tell());
  addEventListener("resize", () => {
    const isHeeded = [-1, 0, 1].some((rounding) => told.has(innerHeight + rounding));
    if (isHeeded && !document.body.style.getPropertyValue("--screen")) stopFollowingWindow(root);
  });

  // Only a page of our own origin has a `frameElement`, and can be sent a key.
  addEventListener("keydown", (event) => {
    if (!frameElement || !SLIDE_KEYS.test(event.key) || root.matches(".present") || isOurKey(event)) return;
    if (frameElement.dispatchEvent(new KeyboardEvent("keydown", event))) return;
    event.preventDefault();
    parent.focus(); // The slide has turned, so the next key must not move a control on this one.
  });
});
