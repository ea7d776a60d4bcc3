// Handing text to the learner, by the clipboard or as a file. A framed page may have neither.

import { element, isFramed } from "../common/dom.js";
import { _ } from "../common/language.js";

/**
 * Without a clipboard the text is selected, for the learner to copy.
 * @param {HTMLElement} holder
 * @returns {Promise<string>} What to tell the learner.
 */
export async function copyText(holder) {
  const isField = holder instanceof HTMLInputElement || holder instanceof HTMLTextAreaElement;
  try {
    await navigator.clipboard.writeText(isField ? holder.value : (holder.textContent ?? ""));
    return _("Copied.");
  } catch {
    holder.focus({ preventScroll: true });
    if (isField) holder.select();
    else getSelection()?.selectAllChildren(holder);
    return _("The text is selected. Copy it with Ctrl+C, ⌘C or a long press.");
  }
}

/**
 * A sandbox that forbids downloads drops them in silence, and cannot be asked.
 * @param {string} name
 * @param {string} text
 * @returns {string} What to tell the learner.
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return isFramed
    ? _("No file? Then this course page forbids downloads. Use Open full size, or Share’s link.")
    : "";
}
