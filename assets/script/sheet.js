// A figure laid out anew, out of sight and at a fixed width: the same from a phone as from a laptop.

/** @import { Figure } from "./figure.js" */
/** @import { View } from "./view.js" */
import { plotAsSvg } from "./bokeh.js";
import { turnText } from "./columns.js";
import { element, find, findAll } from "./dom.js";
import { companions, isolate } from "./figure.js";
import { Plots } from "./plots.js";
import { Tracing } from "./tracing.js";

const SAVED_WIDTH = 800;
const FRAME_WIDTH = 700; // as for a view's height
const FRAME_SPARE = 64; // for the toolbar, and a caption that grows by a line

/**
 * @param {HTMLElement} root
 * @param {View} view
 * @param {string} kind The sheet's classes.
 * @param {number} width
 */
function copyOf(root, view, kind, width) {
  const section = /** @type {HTMLElement} */ (view.section.cloneNode(true));
  // A second radio button of one name would take the first one's choice away.
  for (const each of findAll(section, "[name], [id]"))
    for (const name of ["name", "id"]) each.removeAttribute(name);
  const sheet = element(
    "div",
    { className: `lesson sheet ${kind}`, inert: true },
    element("main", {}, section),
  );
  Object.assign(sheet.dataset, { theme: root.dataset.theme, notation: root.dataset.notation });
  sheet.style.width = `${width}px`;
  root.after(sheet);
  return { sheet, section };
}

/** How tall an iframe must be. @param {HTMLElement} root @param {View} view @param {Figure} figure */
export function frameHeight(root, view, figure) {
  const { sheet, section } = copyOf(root, view, "embed alone", FRAME_WIDTH);
  isolate(section, figure.shows, companions(figure));
  const height = sheet.offsetHeight;
  sheet.remove();
  return Math.ceil((height + FRAME_SPARE) / 10) * 10;
}

/** What a control shows, in words. @param {HTMLElement} box */
function reading(box) {
  const inputs = /** @type {HTMLInputElement[]} */ (findAll(box, "input:not([type=file]), textarea"));
  if (box.matches(".matrix")) {
    const across = Number(find(box, ".cells").style.getPropertyValue("--across"));
    const cells = inputs.map(({ value }, i) => (i ? (i % across ? ", " : "; ") : "") + value);
    return `${box.getAttribute("aria-label")} = [${cells.join("").replaceAll("-", "−")}]`;
  }
  if (box.matches(".switch")) return inputs[0].checked ? box.textContent : "";
  const chosen = box.querySelector(".reading, input:checked + bdi, option:checked:not([hidden])");
  const value = (chosen?.textContent ?? (box.matches(".field") ? inputs[0].value : "")).trim();
  const label = find(box, "label, .label").textContent;
  return value && `${label}: ${value.length > 120 ? `${value.slice(0, 120)}…` : value}`;
}

/**
 * The figure as it stands, under its title and over the settings that made it.
 * @param {HTMLElement} root @param {View} view @param {Figure} figure
 */
export async function figureAsSvg(root, view, figure) {
  const { sheet, section } = copyOf(root, view, "alone saved", SAVED_WIDTH);
  isolate(section, figure.shows);
  for (const each of findAll(section, "[data-alone^=holds] > :not([data-alone], [data-alone=kept] *)"))
    each.remove();
  const boxes = view.all("[data-setting]").filter((box) => figure.reads.includes(box.dataset.setting ?? ""));
  const readings = boxes.map(reading).filter(Boolean);
  const spans = readings.flatMap((text, i) => [
    i ? " · " : "",
    element("span", { className: "reading" }, text),
  ]);
  section.before(element("h2", {}, titleOf(root, figure)));
  section.after(element("p", { className: "hint" }, ...spans));

  const plots = Object.assign(new Plots(section, view.shell.plots), {
    sources: view.plots.sources,
    props: view.plots.props,
  });
  try {
    for (const box of plots.boxes) box.replaceChildren();
    await plots.build(root.dataset.theme ?? "light");
    const described = findAll(section, "[role=img]").map((each) => each.getAttribute("aria-label"));
    const tracing = new Tracing(sheet, (box) => plotAsSvg(plots.view(box.dataset.plot ?? "")));
    return tracing.file(titleOf(root, figure), described.join(" "));
  } finally {
    plots.remove();
    sheet.remove();
  }
}

/** @param {HTMLElement} root @param {Figure} figure */
export function titleOf(root, { title }) {
  return root.dataset.notation === "columns" ? turnText(title) : title;
}
