// The height that an element keeps, so that a click moves nothing below it.

/** @import { View } from "../drawing/view.js" */
import { findAll } from "../common/dom.js";

const MOST_SPARE = 110; // px. A larger gap would look like the end of the page.

/**
 * The lesson's height with the longest of each caption, measured on a copy.
 * @param {HTMLElement} root @param {View} view @param {Record<string, string>} captions By slot.
 */
export function heightToKeep(root, view, captions) {
  const copy = /** @type {HTMLElement} */ (root.cloneNode(true));
  // A second radio button of one name would take the first one's choice away.
  for (const each of findAll(copy, "[name]")) each.removeAttribute("name");
  for (const slot of findAll(copy, `.view.${view.name} [data-slot]`)) {
    const longest = captions[slot.dataset.slot ?? ""];
    if (longest !== undefined) slot.innerHTML = longest;
  }
  Object.assign(copy.style, {
    position: "fixed",
    top: 0,
    visibility: "hidden",
    width: `${root.getBoundingClientRect().width}px`,
  });
  root.after(copy);
  const [now, most] = [root, copy].map((each) => Math.ceil(each.getBoundingClientRect().height));
  copy.remove();
  return Math.max(now, Math.min(most, now + MOST_SPARE));
}
