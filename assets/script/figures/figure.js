// A view's named figures: what each is made of, and the controls that move it.

/** @import { View } from "../drawing/view.js" */
/** @import { Answer } from "../common/types.js" */
import { findAll } from "../common/dom.js";
import { parameters } from "../state/link.js";

/**
 * @typedef {object} Declared One table of a figures.toml.
 * @property {string} title
 * @property {string} shows A selector for the figure, with its captions and legend.
 * @property {string} [beside] A selector for what an embed shows too.
 * @property {string[]} [without] Settings that its parts read for the sake of other figures.
 */

/**
 * @typedef {Declared & {name: string, reads: string[], controls: string[], offered?: string[]}} Figure
 * It is a function of `reads`. Its `controls` are those, and the settings that they follow.
 * An author who names the controls that are `offered` gets those in their place.
 */

/**
 * @typedef {object} Wiring From ui/figures.py.
 * @property {Record<string, Declared> | null} declared
 * @property {string[][]} reads By part.
 * @property {Record<string, string[]>} follows
 */

/** @type {WeakMap<View, Figure[]>} */
const known = new WeakMap();

/** @param {View | null} view */
export function figuresOf(view) {
  return (view && known.get(view)) ?? [];
}

/** @param {View} view @returns {[string, Declared][]} */
function oneForEachPlot(view) {
  const title = view.all("h2")[0].textContent ?? "";
  return view.plots.boxes.map(({ dataset: { plot = "" } }) => [
    plot.replace(/_plot$/, ""),
    {
      title,
      shows: `figure:has([data-plot=${plot}]), [data-plot=${plot}]:not(figure *)`,
      beside: `.stage:has([data-plot=${plot}]) .verdict`,
    },
  ]);
}

/**
 * A view's first answer has all of its parts, in order, and so says which of them fills what.
 * @param {View} view
 * @param {Answer} answer
 */
export function findFigures(view, { parts }) {
  if (known.has(view)) return;
  /** @type {Wiring} */
  const { declared, reads, follows } = /** @type {any} */ (view.shell).figures;
  const filledBy = parts.map((part) => Object.keys(part).map((key) => key.split(" ")));

  const figures = (declared ? Object.entries(declared) : oneForEachPlot(view)).map(([name, figure]) => {
    /** @param {"slot" | "plot"} kind */
    const inside = (kind) =>
      view
        .all(`[data-${kind}]:is(${figure.shows}, :is(${figure.shows}) *)`)
        .map((each) => each.dataset[kind]);
    const slots = inside("slot");
    const models = inside("plot").flatMap((plot) => view.plots.models[plot ?? ""]);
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
    view,
    figures.filter(({ shows }) => view.all(shows).length),
  );
}

/** The whole stage, for an author who names controls but no figure. @type {Figure} */
export const STAGE = {
  name: "",
  title: "",
  shows: ".pinned > :not(.controls, .more, .prose)",
  reads: [],
  controls: [],
};

/** What an embed keeps besides the figure. Fields under More settings are left out unless they are named. @param {Figure} figure */
export function companions({ controls, offered, beside }) {
  const boxes = offered
    ? offered.map((name) => `[data-setting="${name}"], [data-transport="${name}"]`)
    : controls.map((name) => `[data-setting="${name}"]:not(.refinements .field)`);
  return [...boxes, beside].filter(Boolean).join(", ");
}

/**
 * Some controls stand within a figure or its captions. A matrix is part of the picture, so it stays in sight.
 * @param {View} view @param {string[]} [offered] Without it, all of them are offered.
 */
export function withholdOthers(view, offered) {
  for (const each of view.all(offered ? "[data-setting], [data-transport], button[data-set]" : ".withheld")) {
    const { setting, transport, set } = each.dataset;
    const names = set ? Object.keys(parameters(set)) : [setting ?? transport ?? ""];
    each.inert = Boolean(offered) && !names.some((name) => offered?.includes(name));
    each.classList.toggle("withheld", each.inert);
  }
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
        if (up.matches("details")) up.setAttribute("open", "");
      }
      each.dataset.alone = "kept";
    }
  }
}
