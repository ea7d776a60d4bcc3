// The height that an element keeps, so that a click moves nothing below it and a slide holds it.

/** @import { View } from "../drawing/view.js" */
import { findAll } from "../common/dom.js";
import { setMarkup } from "./styles.js";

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
    if (longest !== undefined) setMarkup(slot, longest);
  }
  Object.assign(copy.style, {
    position: "fixed",
    top: 0,
    visibility: "hidden",
    width: getComputedStyle(root).width,
  });
  root.after(copy);
  const [now, most] = [root, copy].map((each) => Math.ceil(Number.parseFloat(getComputedStyle(each).height)));
  copy.remove();
  return Math.max(now, Math.min(most, now + MOST_SPARE));
}

/**
 * A slide of reveal.js or Quarto does not scroll, so a figure that is too tall for it is made smaller.
 * @param {HTMLElement} host @param {HTMLElement} holder What the host shows.
 */
export function fitSlide(host, holder) {
  const [slide, deck] = [
    host.closest("section"),
    /** @type {HTMLElement} */ (host.closest(".reveal .slides")),
  ];
  if (!slide || !deck || !holder.offsetHeight) return;
  Object.assign(holder.style, { scale: "", marginBottom: "", transformOrigin: "top" });
  const excess = Math.min(slide.scrollHeight - deck.offsetHeight, holder.offsetHeight / 2);
  if (excess > 0) {
    Object.assign(holder.style, { scale: 1 - excess / holder.offsetHeight, marginBottom: `${-excess}px` });
  }
  dispatchEvent(new Event("resize")); // The deck then centres the slide again.
}
