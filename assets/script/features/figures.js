// `figure=NAME` shows one figure alone, and `settings=NAME,NAME` chooses the controls that it offers.

/** @import { Lesson } from "../state/lesson.js" */
/** @import { View } from "../drawing/view.js" */
import { _ } from "../common/language.js";
import { companions, figuresOf, findFigures, isolate, STAGE, withholdOthers } from "../figures/figure.js";
import { features } from "../state/lesson.js";

/** @typedef {{figure?: string, settings?: string}} Selection The two parameters, as text. */

/** The figure of that name. If there is none, the author is told. @param {Lesson} lesson @param {View} view @param {string} text */
function namedFigure(lesson, view, text) {
  const figures = figuresOf(view);
  const found = figures.find(({ name }) => name === text.trim().toLowerCase());
  if (found || !text.trim()) return found;
  const names = figures.map(({ name }) => name).join(", ");
  const values = { view: lesson.navigation.titles[view.name], name: text.slice(0, 40), names };
  const cause = names
    ? _("%(view)s has no figure “%(name)s”. Use one of: %(names)s.", values)
    : _("%(view)s has no figures.", values);
  lesson.alerts.add(`${cause} ${_("The whole view is shown instead.")}`);
}

/** The settings in a list. If one has no control here, the author is told. @param {Lesson} lesson @param {View} view @param {string} text */
function namedSettings(lesson, view, text) {
  const names = text
    .toLowerCase()
    .match(/[^\s,;]+/g)
    ?.filter((name) => name !== "none");
  const wrong = names?.find((name) => !Object.hasOwn(view.controls, name));
  if (!wrong) return names;
  const values = { name: wrong.slice(0, 40), names: [...Object.keys(view.controls), "none"].join(", ") };
  lesson.alerts.add(_("This view has no control for “%(name)s”. Use one of: %(names)s.", values));
}

/**
 * Shows what is selected, or else the whole view, and gives the selection without what was wrong in it.
 * @param {Lesson} lesson @param {View} view @param {Selection} selection
 */
function show(lesson, view, selection) {
  const named = namedFigure(lesson, view, selection.figure ?? "");
  const offered = namedSettings(lesson, view, selection.settings ?? "");
  const figure = named ?? (offered && STAGE);
  const shown = { figure: named?.name ?? "", settings: offered ? offered.join() || "none" : "" };
  lesson.root.classList.toggle("alone", Boolean(figure));
  withholdOthers(view, offered);
  const key = figure ? JSON.stringify(shown) : "";
  if (key !== (view.section.dataset.selection ?? "")) {
    view.section.dataset.selection = key;
    isolate(view.section, figure?.shows, figure && companions({ ...figure, offered }));
  }
  return shown;
}

/** @param {Selection} selection */
const selects = ({ figure, settings }) => Boolean(figure || settings);

features.push((lesson) => {
  /** @type {Selection & {view?: string}} What the page opened on. It returns whenever its view does. */
  let authors = {};
  let earlierView = "";
  if (selects(lesson.page)) lesson.root.classList.add("alone", "embed");

  // This comes before Share's own listener, whose links must not name a figure that has been left.
  lesson.onShown.unshift((view, answer, { cause, reveal, from }) => {
    findFigures(view, answer);
    const { page } = lesson;
    const wasAlone = selects(page);
    const isLinked = from && (from.page.figure !== page.figure || from.page.settings !== page.settings);
    const isInAddress = wasAlone && (isLinked || cause === "opening" || cause === "back");
    const stays = wasAlone && view.name === earlierView;
    const returns = view.name === authors.view && (view.name !== earlierView || cause === "reset");
    earlierView = view.name;

    let shown = show(lesson, view, isInAddress || stays ? page : returns ? authors : {});
    if (cause === "opening" && selects(shown)) authors = { ...shown, view: view.name };
    const target = reveal?.includes("data-anchor") && view.all(reveal)[0];
    if (selects(shown) && !isInAddress && target && !target.offsetParent) shown = show(lesson, view, {});

    // What opened as a figure stays as small as an embedded view.
    const leaves = wasAlone && !isInAddress && !selects(shown);
    const embeds = leaves && selects(authors);
    lesson.embed ||= embeds;
    lesson.root.classList.toggle("embed", lesson.embed || selects(shown));
    if (!wasAlone && !selects(shown)) return;
    lesson.setPage({ ...shown, ...(embeds && { embed: "1" }) });
    if (leaves && reveal) lesson.navigation.reveal(view, reveal);
  });
});
