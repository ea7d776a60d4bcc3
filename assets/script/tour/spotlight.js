// What a step or a presented link is about. tour.css and present.css hide most of the rest.

/** @import { View } from "../drawing/view.js" */
import { companions, figuresOf, isolate } from "../figures/figure.js";

/** @param {View} view @param {string[]} settings @param {string[]} targets Selectors. */
export function markNeeded(view, settings, targets) {
  const boxes = settings.map((name) => `[data-setting="${name}"], [data-transport="${name}"]`);
  const needed = [...boxes, ...targets].flatMap((selector) => view.all(selector));
  for (const each of view.all(".needed")) each.classList.remove("needed");
  for (const each of needed) each.classList.add("needed");
}

/** @param {View} view */
export function unfoldNeeded(view) {
  for (const fold of view.all("details:has(.needed)")) fold.setAttribute("open", "");
}

/** Makes one figure the whole stage. Without a name, the view is whole again. @param {View} view @param {string} [name] */
export function showFigure(view, name = "") {
  const figure = figuresOf(view).find((each) => each.name === name);
  if (!figure && !view.section.matches(".one-figure")) return;
  view.section.classList.toggle("one-figure", Boolean(figure));
  isolate(view.section, figure?.shows, figure && companions(figure));
}

/**
 * A figure that is given, except for some marks, names their Bokeh renderer in `data-given-but`.
 * @param {View} view @param {boolean} isVeiled
 */
export function veilMarks(view, isVeiled) {
  for (const figure of view.all("[data-given-but]")) {
    if (figure.hasAttribute("data-given") === isVeiled) continue;
    const name = figure.dataset.givenBut ?? "";
    view.plots.props.set(name, { visible: !isVeiled });
    view.plots.update([name]);
    figure.toggleAttribute("data-given", isVeiled);
  }
}
