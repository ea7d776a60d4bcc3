// A figure laid out anew, out of sight and at a fixed width: the same from a phone as from a laptop.

import { element, find, findAll } from "../common/dom.js";
/** @import { Figure } from "./figure.js" */
/** @import { View } from "../drawing/view.js" */
import { plotAsSvg } from "../drawing/bokeh.js";
import { Plots } from "../drawing/plots.js";
import { newStyleSheet, stylesOf, withOwnUnits } from "../element/styles.js";
import { companions, isolate } from "./figure.js";
import { Tracing } from "./tracing.js";

const SAVED = { width: 800, screen: 720 };
const FRAME_WIDTHS = [320, 350, 375, 420, 525, 700, 1000]; // A phone's course page has margins.
const FRAME_SPARE = 44; // for a caption that grows by two lines
const LEAST_VIEW_HEIGHT = 500;

/**
 * @param {HTMLElement} root
 * @param {View} view
 * @param {string} kind The sheet's classes.
 */
function copyOf(root, view, kind) {
  const section = /** @type {HTMLElement} */ (view.section.cloneNode(true));
  const sheet = element(
    "div",
    { className: `lesson sheet ${kind}`, lang: root.lang, inert: true },
    element("main", {}, section),
  );
  Object.assign(sheet.dataset, {
    theme: root.dataset.theme,
    notation: root.dataset.notation,
    open: view.name,
  });
  const holder = element("div");
  const scope = holder.attachShadow({ mode: "open" });
  scope.adoptedStyleSheets = [newStyleSheet(withOwnUnits(stylesOf(root)))];
  scope.append(sheet);
  root.after(holder);
  /** As if in a window of this size. @param {number} width @param {number} screen */
  const resize = (width, screen) =>
    Object.assign(sheet.style, { cssText: `width: ${width}px; --screen: ${screen}px` });
  return { holder, sheet, section, resize };
}

/**
 * How tall an iframe must be, on a phone and on a laptop, to show a view or one of its figures.
 * @param {HTMLElement} root @param {View} view @param {Figure} [figure]
 */
export function frameHeight(root, view, figure) {
  const { holder, sheet, section, resize } = copyOf(root, view, figure ? "embed alone" : "embed");
  isolate(section, figure?.shows, figure && companions(figure));
  section.after(find(root, ".toolbar").cloneNode(true));
  // Plots grow with their frame, so the least that they need is found first.
  const needed = (/** @type {number} */ screen) =>
    Math.max(
      ...FRAME_WIDTHS.map((width) => {
        resize(width, screen);
        return sheet.offsetHeight;
      }),
    );
  let height = Math.max(needed(0) + FRAME_SPARE, figure ? 0 : LEAST_VIEW_HEIGHT);
  while (needed(height) > height && height < 2000) height += 30;
  holder.remove();
  return Math.ceil(height / 10) * 10;
}

/** What a setting is now, in words. A plain export has no fields, but its values count too. @param {View} view @param {string} name */
function reading(view, name) {
  const { label, kind, typed } = view.specs[name];
  const [box] = view.all(`[data-setting="${name}"]`);
  const inputs = /** @type {HTMLInputElement[]} */ (box ? findAll(box, "input") : []);
  if (box && kind === "matrix") {
    const across = Number(find(box, ".cells").style.getPropertyValue("--across"));
    const cells = inputs.map(({ value }, i) => (i ? (i % across ? ", " : "; ") : "") + value);
    return `${box.getAttribute("aria-label")} = [${cells.join("").replaceAll("-", "−")}]`;
  }
  if (kind === "switch") return inputs[0]?.checked ? label : "";
  const chosen = box?.querySelector(".reading, input:checked + bdi, option:checked:not([hidden])");
  const value = (typed ? view.shown?.[name] : chosen?.textContent)?.trim();
  return value && `${label}: ${value.length > 120 ? `${value.slice(0, 120)}…` : value}`;
}

/** Bokeh names its clip paths at random. Numbered, the same figure is the same file. @param {string} svg */
function withSteadyIds(svg) {
  const ids = [...svg.matchAll(/<\w+ [^>]*?\bid="(\w{12})"/g)].map(([, id]) => id);
  return ids.reduce((text, id, number) => text.replaceAll(id, `part${number}`), svg);
}

/**
 * The figure as it stands, under its title and over the settings that made it.
 * @param {HTMLElement} root @param {View} view @param {Figure} figure
 */
export async function figureAsSvg(root, view, figure) {
  const { holder, sheet, section, resize } = copyOf(root, view, "alone saved");
  resize(SAVED.width, SAVED.screen);
  isolate(section, figure.shows);
  for (const each of findAll(section, "[data-alone^=holds] > :not([data-alone], [data-alone=kept] *)"))
    each.remove();
  const read = Object.keys(view.specs).filter((name) => figure.reads.includes(name));
  const readings = read.flatMap((name) => reading(view, name) || []);
  const spans = readings.flatMap((text, i) => [
    i ? " · " : "",
    element("span", { className: "reading" }, text),
  ]);
  section.before(element("h2", {}, figure.title));
  section.after(element("p", { className: "hint" }, ...spans));

  const plots = new Plots(section, view.shell.plots, view.plots);
  try {
    for (const box of plots.boxes) box.replaceChildren();
    await plots.build(root.dataset.theme ?? "light");
    const described = findAll(section, "[role=img]").map((each) => each.getAttribute("aria-label"));
    const tracing = new Tracing(sheet, (box) => plotAsSvg(plots.view(box.dataset.plot ?? "")));
    return withSteadyIds(tracing.file(figure.title, described.join(" ")));
  } finally {
    plots.remove();
    holder.remove();
  }
}
