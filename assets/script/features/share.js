// Share: the link, the snippets, and the buttons that copy and save.

/** @import { Figure } from "../figures/figure.js" */
/** @import { Lesson } from "../state/lesson.js" */
/** @import { Values } from "../common/types.js" */
/** @import { View } from "../drawing/view.js" */
import { element, find, findAll, within } from "../common/dom.js";
import { _ } from "../common/language.js";
import { companions, figuresOf } from "../figures/figure.js";
import { copyText, saveFile } from "../figures/saving.js";
import { figureAsSvg, frameHeight } from "../figures/sheet.js";
import { elementSnippet, iframeSnippet } from "../figures/snippets.js";
import { features } from "../state/lesson.js";
import { parameters } from "../state/link.js";

const LONGEST_ADDRESS = 8000; // Many web servers refuse a longer one, nginx and Apache among them.

/**
 * The open view's address, written so that it means the same in any copy of the lesson. It names a
 * recorded prompt by its text, since each export numbers its own.
 * @param {Lesson} lesson @param {View} view @param {Values} page The page's parameters that differ.
 */
function portableUrl(lesson, view, page) {
  const values = parameters(lesson.url().search);
  const isExport = find(lesson.root, ".share").hasAttribute("data-exported");
  for (const [name, { replacedBy }] of Object.entries(isExport ? view.specs : {})) {
    if (view.specs[replacedBy]?.kind !== "text" || values[replacedBy]) continue;
    const [example] = view.all(`select:is([data-setting="${name}"] *) [value="${values[name]}"]`);
    if (example) Object.assign(values, { [name]: "", [replacedBy]: example.textContent });
  }
  return lesson.url({ ...values, ...page });
}

/**
 * Fills the fields of one kind: for the open view, or for one of its figures.
 * @param {Lesson} lesson @param {string} prefix Of their ids. @param {string} title @param {Figure} [figure]
 */
function showSnippets(lesson, prefix, title, figure) {
  const { root, open } = lesson;
  if (!open) return;
  const settings = figure?.offered ? figure.offered.join() || "none" : "";
  const page = { embed: figure ? "" : "1", figure: figure?.name ?? "", settings, tour: "", present: "" };
  const url = portableUrl(lesson, open, page);
  const value = iframeSnippet(url, title, frameHeight(root, open, figure));
  Object.assign(find(root, `#${prefix}-snippet`), { value });
  const script = root.parentElement?.dataset.script; // Only a site has the element's.
  const field = Object.assign(find(root, `#${prefix}-element`), {
    value: script ? elementSnippet(script, url) : "",
  });
  field.closest(".field")?.toggleAttribute("hidden", !script);
}

/** The figure in Share's list. If one of its controls is unticked, it offers the others. @param {Lesson} lesson */
function chosenFigure({ root, open }) {
  const { value } = /** @type {HTMLSelectElement} */ (find(root, "#share-figure"));
  const figure = figuresOf(open).find(({ name }) => name === value);
  const boxes = /** @type {HTMLInputElement[]} */ (findAll(root, ".share-settings input"));
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  return figure && { ...figure, offered: ticked.length < boxes.length ? ticked : undefined };
}

/** The lists are made anew only for another view or figure, so that what was chosen stays. @param {Lesson} lesson @param {View} view */
function listFigures(lesson, view) {
  const list = /** @type {HTMLSelectElement} */ (find(lesson.root, "#share-figure"));
  if (list.dataset.of !== view.name) {
    list.replaceChildren(...figuresOf(view).map(({ title, name }) => new Option(title, name)));
    list.dataset.of = view.name;
  }
  const figure = figuresOf(view).find(({ name }) => name === list.value);
  find(lesson.root, ".share-figure").hidden = !figure;
  if (!figure) return;
  const settings = find(lesson.root, ".share-settings");
  if (settings.dataset.of !== `${view.name} ${figure.name}`) {
    const kept = companions(figure);
    const names = Object.keys(view.controls).filter(
      (name) => kept && view.all(`[data-setting="${name}"]`)[0].closest(kept),
    );
    const tick = (/** @type {string} */ value) =>
      element(
        "label",
        { className: "control switch" },
        element("input", { type: "checkbox", checked: true, value }),
        view.specs[value].label,
      );
    settings.replaceChildren(find(settings, "span"), ...names.map(tick));
    Object.assign(settings, { hidden: !names.length }).dataset.of = `${view.name} ${figure.name}`;
  }
  showSnippets(lesson, "share-figure", figure.title, chosenFigure(lesson));
}

/** @param {Lesson} lesson */
function showLinks(lesson) {
  const { root, open } = lesson;
  if (!open) return;
  const here = portableUrl(lesson, open, { embed: "", figure: "", settings: "" });
  const elsewhere = root.parentElement?.dataset.address; // An element's whole view is on its site's page.
  const whole = elsewhere ? elsewhere + here.search : here.href;
  find(root, "[data-full-size]").setAttribute("href", whole);
  if (find(root, ".share").hidden) return;
  Object.assign(find(root, "#share-link"), { value: whole });
  showSnippets(lesson, "share", `${find(root, "h1").textContent}: ${find(open.section, "h2").textContent}`);
  const isLocal =
    location.protocol === "file:" || ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  find(root, "[data-local-address]").hidden = !isLocal;
  find(root, "[data-long-address]").hidden = whole.length <= LONGEST_ADDRESS;
  find(root, "[data-long-address] [data-length]").textContent = whole.length.toLocaleString(root.lang);
  listFigures(lesson, open);
}

/** @param {Lesson} lesson @param {boolean} shown */
function showShare(lesson, shown) {
  const share = find(lesson.root, ".share");
  share.hidden = !shown;
  find(lesson.root, "[data-action=share]").setAttribute("aria-expanded", String(shown));
  showLinks(lesson);
  if (shown) share.scrollIntoView({ block: "nearest" });
}

/** Says something in the status line beside a button. @param {HTMLElement} button @param {string} text */
export function tell(button, text) {
  const status = find(button.closest("section") ?? button, "[data-told]");
  status.textContent = text;
  status.scrollIntoView({ block: "nearest" });
}

features.push((lesson) => {
  const { root, actions } = lesson;
  actions.share = () => showShare(lesson, Boolean(find(root, ".share").hidden));
  actions.copy = async (button) => {
    showLinks(lesson); // The link then has edits that are not answered yet.
    tell(button, await copyText(find(root, button.dataset.from ?? "")));
  };
  actions["save-figure"] = async (button) => {
    const [view, figure] = [lesson.open, chosenFigure(lesson)];
    if (!view || !figure) return;
    const name = `ffn-${view.name}-${figure.name}.svg`;
    tell(button, saveFile(name, await figureAsSvg(root, view, figure)) || _("Saved as %(name)s.", { name }));
  };
  find(root, ".share-figure").addEventListener("change", () => showLinks(lesson));
  actions.save = (button) =>
    tell(button, saveFile(button.value, find(root, button.dataset.from ?? "").textContent));
  root.addEventListener("page-changed", () => showLinks(lesson));
  lesson.onShown.push(() => {
    showLinks(lesson);
    for (const status of findAll(root, "[data-told]:not(:empty)")) status.replaceChildren();
  });
  root.addEventListener("click", (event) => {
    const link = within(event, "[data-full-size]");
    if (!link || !lesson.boot.wholePage) return;
    event.preventDefault();
    const opened = window.open(link.getAttribute("href") ?? "");
    if (opened) return;
    showShare(lesson, true);
    tell(
      find(root, "#share-link"),
      _("This course page forbids new tabs. Copy the link, and open it yourself."),
    );
  });
});
