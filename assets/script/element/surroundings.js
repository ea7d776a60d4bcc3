// What an element takes from the page around it: light or dark, the colour of its paper, its font.

import { element } from "../common/dom.js";

const brush = /** @type {CanvasRenderingContext2D} */ (
  element("canvas").getContext("2d", { willReadFrequently: true })
);

/** Red, green, blue and opacity up to 255, of any CSS colours painted one over another. @param {string[]} colours */
function mixed(...colours) {
  brush.clearRect(0, 0, 1, 1);
  for (const colour of colours) Object.assign(brush, { fillStyle: colour }).fillRect(0, 0, 1, 1);
  return [...brush.getImageData(0, 0, 1, 1).data];
}

/** @param {number[]} colour */
const isDark = ([red, green, blue]) => 0.3 * red + 0.59 * green + 0.11 * blue < 128;

/** @param {number[]} colour */
const hex = (colour) =>
  `#${colour
    .slice(0, 3)
    .map((part) => part.toString(16).padStart(2, "0"))
    .join("")}`;

/** The backgrounds behind an element, the furthest first. @param {Element | null | undefined} inner @returns {string[]} */
function backgrounds(inner) {
  if (!inner) return [];
  const outer = inner.parentElement ?? /** @type {ShadowRoot} */ (inner.getRootNode()).host;
  return [...backgrounds(outer), getComputedStyle(inner).backgroundColor];
}

/**
 * Site builders mark their themes in many ways, but all of them end in colours.
 * @param {HTMLElement} host
 */
export function lookOf(host) {
  const { color, fontFamily } = getComputedStyle(host);
  // Where nothing paints a background, the page's text was chosen to stand out from it.
  const paper = mixed(isDark(mixed(color)) ? "#ffffff" : "#121212", ...backgrounds(host));
  const panel = mixed(hex(paper), isDark(paper) ? "#ffffff12" : "#1a1d230d");
  return {
    theme: isDark(paper) ? "dark" : "light",
    paper: hex(paper),
    panel: hex(panel),
    font: fontFamily.replaceAll('"', "'").replaceAll("\\", ""), // It is pasted into the plots' JSON.
  };
}

/**
 * Calls back whenever the look may have changed.
 * @param {HTMLElement} holder Within the element, and inheriting the page's text colour.
 * @param {() => void} callback @param {AbortSignal} signal
 */
export function watchLook(holder, callback, signal) {
  // A transition ends whatever has changed the colour: a class, a media query, another style sheet.
  const probe = holder.appendChild(element("span", { ontransitionend: callback }));
  probe.style.cssText = "position: absolute; transition: color 1ms";
  document.addEventListener(
    "transitionend",
    ({ propertyName }) => propertyName === "background-color" && callback(),
    { signal },
  );
  const observer = new MutationObserver(callback);
  for (const each of [document.documentElement, document.body]) observer.observe(each, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
}
