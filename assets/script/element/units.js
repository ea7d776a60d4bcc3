// The lesson's styles for a place where the window is not its own: an element, or a sheet.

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

/** The style elements that dress a lesson. @param {HTMLElement} root */
export function stylesOf(root) {
  const styles = /** @type {Document | ShadowRoot} */ (root.getRootNode()).querySelectorAll("style");
  return [...styles].filter(({ textContent }) => textContent.includes(".lesson"));
}
