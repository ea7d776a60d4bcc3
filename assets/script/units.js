// The lesson's styles for a place where the window is not its own: an element, or a sheet.

const REM = 16; // px

/**
 * A host page sets its own rem, and its window says nothing of the room that we have. So rem
 * becomes px, and the window's height becomes `--screen`.
 * @param {string} stylesheet
 */
export function withOwnUnits(stylesheet) {
  return stylesheet.replace(/(?<![\w.-])(-?\d*\.?\d+)(rem|s?vh)\b/g, (_, size, unit) =>
    unit === "rem" ? `${size * REM}px` : `calc(${size / 100} * var(--screen))`,
  );
}

/** The style elements that dress a lesson. @param {HTMLElement} root */
export function stylesOf(root) {
  const styles = /** @type {Document | ShadowRoot} */ (root.getRootNode()).querySelectorAll("style");
  return [...styles].filter(({ textContent }) => textContent.includes(".lesson"));
}
