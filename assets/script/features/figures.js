// `figure=NAME` shows one figure with its controls. Share offers its snippet, and its SVG.

/** @import { Lesson } from "../state/lesson.js" */
/** @import { View } from "../drawing/view.js" */
import { element, find } from "../common/dom.js";
import { _ } from "../common/language.js";
import { companions, figuresOf, findFigures, isolate } from "../figures/figure.js";
import { saveFile } from "../figures/saving.js";
import { figureAsSvg } from "../figures/sheet.js";
import { features } from "../state/lesson.js";
import { showSnippets, tell } from "./share.js";

/** @param {Lesson} lesson @param {View} view */
function refuse({ root, page, navigation }, view) {
  const names = figuresOf(view).map(({ name }) => name);
  const values = {
    view: navigation.titles[view.name],
    name: page.figure.slice(0, 40),
    names: names.join(", "),
  };
  const text = names.length
    ? _("%(view)s has no figure “%(name)s”. Use one of: %(names)s.", values)
    : _("%(view)s has no figures.", values);
  const notice = find(root, "[data-notice]");
  if (notice.hidden) find(notice, "div").replaceChildren();
  find(notice, "div").append(element("p", {}, `${text} ${_("The whole view is shown instead.")}`));
  notice.hidden = false;
}

/** Shows the figure that the address names, or else the whole view. @param {Lesson} lesson @param {View} view */
function showAlone(lesson, view) {
  const { root, page } = lesson;
  const wanted = page.figure?.trim().toLowerCase();
  const figure = figuresOf(view).find(({ name }) => name === wanted);
  if (wanted && !figure) refuse(lesson, view);
  page.figure = figure?.name ?? "";
  root.classList.toggle("alone", Boolean(figure));
  root.classList.toggle("embed", lesson.embed || Boolean(figure));
  if (page.figure === (view.section.dataset.figure ?? "")) return;
  view.section.dataset.figure = page.figure;
  isolate(view.section, figure?.shows, figure && companions(figure));
}

/** @param {Lesson} lesson */
function chosenFigure({ root, open }) {
  const { value } = /** @type {HTMLSelectElement} */ (find(root, "#share-figure"));
  return figuresOf(open).find(({ name }) => name === value);
}

/** @param {Lesson} lesson */
function showOffer(lesson) {
  const { root, open } = lesson;
  const figures = figuresOf(open);
  const list = /** @type {HTMLSelectElement} */ (find(root, "#share-figure"));
  const chosen = lesson.page.figure || (list.dataset.of === open?.name ? list.value : "");
  list.replaceChildren(
    ...figures.map((each) => new Option(each.title, each.name, false, each.name === chosen)),
  );
  list.dataset.of = open?.name;
  find(root, ".share-figure").hidden = !figures.length;
  showSnippet(lesson);
}

/** @param {Lesson} lesson */
function showSnippet(lesson) {
  const figure = chosenFigure(lesson);
  if (figure) showSnippets(lesson, "share-figure", figure.title, figure);
}

features.push((lesson) => {
  const { root } = lesson;
  if (lesson.page.figure) root.classList.add("alone", "embed");
  // Before Share's own listener, whose links must not name a figure that has been left.
  lesson.onShown.unshift((view, answer, asked) => {
    findFigures(view, answer);
    const target = asked.reveal?.includes("data-anchor") && view.all(asked.reveal)[0];
    const isElsewhere =
      view.section.dataset.figure !== lesson.page.figure || (target && !target.offsetParent);
    const leaves = lesson.page.figure && !asked.opening && !asked.travelled && isElsewhere;
    if (leaves) Object.assign(lesson, { embed: true }).page = { ...lesson.page, figure: "", embed: "1" };
    showAlone(lesson, view);
    if (leaves) lesson.keepUrl();
    if (leaves && asked.reveal) lesson.navigation.reveal(view, asked.reveal);
  });

  root.addEventListener("share-drawn", () => showOffer(lesson));
  root.querySelector("#share-figure")?.addEventListener("change", () => showSnippet(lesson));
  lesson.actions["save-figure"] = async (button) => {
    const [view, figure] = [lesson.open, chosenFigure(lesson)];
    if (!view || !figure) return;
    const name = `ffn-${view.name}-${figure.name}.svg`;
    tell(button, saveFile(name, await figureAsSvg(root, view, figure)) || _("Saved as %(name)s.", { name }));
  };
});
