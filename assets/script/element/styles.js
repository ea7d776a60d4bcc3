// The lesson's styles in a place that is not its own: someone's page, or a sheet that is saved.

import { findAll } from "../common/dom.js";

const REM = 16; // px

/**
 * A host page sets its own rem, and its window says nothing of the room that we have. So rem
 * becomes px, and the window's height becomes `--screen`.
 * @param {string} stylesheet
 */
export function withOwnUnits(stylesheet) {
  return withOwnScreen(stylesheet).replace(/(\d*\.?\d+)rem\b/g, (_, size) => `${size * REM}px`);
}

/** @param {string} stylesheet */
export function withOwnScreen(stylesheet) {
  return stylesheet.replace(/(-?\d*\.?\d+)s?vh\b/g, (_, size) => `calc(${size / 100} * var(--screen))`);
}

/** @type {WeakMap<CSSStyleSheet, string>} */
const texts = new WeakMap();

/** A Content Security Policy may refuse style elements, but never such a sheet. @param {string} css */
export function newStyleSheet(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  texts.set(sheet, css);
  return sheet;
}

/** The document or shadow root whose styles reach an element. @param {Element} inner */
export function scopeOf(inner) {
  return /** @type {Document | ShadowRoot} */ (inner.getRootNode());
}

/** The lesson's styles, as text. @param {HTMLElement} root */
export function stylesOf(root) {
  const scope = scopeOf(root);
  const inElements = [...scope.querySelectorAll("style")].map((style) => style.textContent);
  const all = [...inElements, ...scope.adoptedStyleSheets.map((sheet) => texts.get(sheet))];
  return all.filter((css) => css?.includes(".lesson")).join("\n");
}

/**
 * Sets an element's markup. Such a policy may also refuse `style` attributes, but allows the same by script.
 * @template {HTMLElement} Holder
 * @param {Holder} holder @param {string} html
 */
export function setMarkup(holder, html) {
  holder.innerHTML = html.replace(/(<\w[^<>]*\s)style="/g, '$1data-style="');
  for (const each of findAll(
    holder instanceof HTMLTemplateElement ? holder.content : holder,
    "[data-style]",
  )) {
    each.style.cssText = each.dataset.style ?? "";
  }
  return holder;
}
