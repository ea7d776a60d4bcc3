// A view's named figures: what each is made of, and the controls that move it.

/** @import { ViewPanel } from "./panel.js" */
/** @import { Answer } from "./types.js" */
import { findAll } from "./dom.js";

/**
 * @typedef {object} Declared One table of a figures.toml.
 * @property {string} title
 * @property {string} shows A selector for the figure, with its captions and legend.
 * @property {string} [beside] A selector for what an embed shows too.
 * @property {string[]} [without] Settings that its parts read for the sake of other figures.
 */

/**
 * @typedef {Declared & {name: string, reads: string[], controls: string[]}} Figure
 * It is a function of `reads`. Its `controls` are those, and the settings that they follow.
 */

/**
 * @typedef {object} Wiring From ui/figures.py.
 * @property {Record<string, Declared> | null} declared
 * @property {string[][]} reads By part.
 * @property {Record<string, string[]>} follows
 */

/** @type {WeakMap<ViewPanel, Figure[]>} */
const known = new WeakMap();

/** @param {ViewPanel | null} panel */
export function figuresOf(panel) {
  return (panel && known.get(panel)) ?? [];
}

/** @param {ViewPanel} panel @returns {[string, Declared][]} */
function oneForEachPlot(panel) {
  const title = panel.all("h2")[0].textContent ?? "";
  return panel.plots.boxes.map(({ dataset: { plot = "" } }) => [
    plot.replace(/_plot$/, ""),
    { title, shows: `figure:has([data-plot=${plot}]), [data-plot=${plot}]:not(figure *)` },
  ]);
}

/**
 * A view's first answer has all of its parts, in order, and so says which of them fills what.
 * @param {ViewPanel} panel
 * @param {Answer} answer
 */
export function findFigures(panel, { parts }) {
  if (known.has(panel)) return;
  /** @type {Wiring} */
  const { declared, reads, follows } = /** @type {any} */ (panel.shell).figures;
  const filledBy = parts.map((part) => Object.keys(part).map((key) => key.split(" ")));

  const figures = (declared ? Object.entries(declared) : oneForEachPlot(panel)).map(([name, figure]) => {
    /** @param {"slot" | "plot"} kind */
    const inside = (kind) =>
      panel
        .all(`[data-${kind}]:is(${figure.shows}, :is(${figure.shows}) *)`)
        .map((each) => each.dataset[kind]);
    const slots = inside("slot");
    const models = inside("plot").flatMap((plot) => panel.plots.models[plot ?? ""]);
    const read = reads
      .filter((_, i) =>
        filledBy[i]?.some(([kind, filled]) => (kind === "html" ? slots : models).includes(filled)),
      )
      .flat()
      .filter((setting) => !figure.without?.includes(setting));
    const controls = new Set(read);
    for (const setting of controls) for (const earlier of follows[setting] ?? []) controls.add(earlier);
    return { ...figure, name, reads: read, controls: [...controls] };
  });
  // A layout may leave out a figure that does not apply.
  known.set(
    panel,
    figures.filter(({ shows }) => panel.all(shows).length),
  );
}

/** What an embed keeps besides the figure. @param {Figure} figure */
export function companions({ controls, beside }) {
  const boxes = controls.map((name) => `[data-setting="${name}"]`);
  return [...boxes, beside, ".reset"].filter(Boolean).join(", ");
}

/**
 * Marks a figure, whatever else is kept, and all that holds them. alone.css hides the rest.
 * @param {HTMLElement} section
 * @param {string} [shows] Without it, the marks are taken away.
 * @param {string} [others]
 */
export function isolate(section, shows, others) {
  for (const each of [section, ...findAll(section, "[data-alone]")]) delete each.dataset.alone;
  if (!shows) return;
  for (const [selector, mark] of [
    [others, "holds-control"],
    [shows, "holds-figure"],
  ]) {
    for (const each of selector ? findAll(section, selector) : []) {
      for (let up = each.parentElement; up && section.contains(up); up = up.parentElement) {
        if (up.dataset.alone !== "kept") up.dataset.alone = mark;
      }
      each.dataset.alone = "kept";
    }
  }
}
