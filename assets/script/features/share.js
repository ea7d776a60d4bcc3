// Share: the link, the snippets, and the buttons that copy and save.

/** @import { Figure } from "../figures/figure.js" */
/** @import { Lesson } from "../state/lesson.js" */
/** @import { Values } from "../common/types.js" */
/** @import { View } from "../drawing/view.js" */
import { find, findAll, within } from "../common/dom.js";
import { _ } from "../common/language.js";
import { copyText, saveFile } from "../figures/saving.js";
import { frameHeight } from "../figures/sheet.js";
import { elementSnippet, iframeSnippet } from "../figures/snippets.js";
import { pick } from "../state/choices.js";
import { features } from "../state/lesson.js";

const LONGEST_ADDRESS = 8000; // Many web servers refuse a longer one, nginx and Apache among them.

/**
 * The open view's address, written so that it means the same in any copy of the lesson. It names the
 * values that an export starts with, and a recorded prompt by its text, since each export numbers its own.
 * @param {Lesson} lesson @param {View} view @param {Values} page The page's parameters that differ.
 */
function portableUrl(lesson, view, page) {
  const started = Object.keys(lesson.boot.start).map((key) => key.split(".").at(-1));
  const values = pick(view.shown ?? {}, (name) => started.includes(name) || !view.implied.includes(name));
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
export function showSnippets(lesson, prefix, title, figure) {
  const { root, open } = lesson;
  if (!open) return;
  const page = { embed: figure ? "" : "1", figure: figure?.name ?? "", tour: "", present: "" };
  const url = portableUrl(lesson, open, page);
  const value = iframeSnippet(url, title, frameHeight(root, open, figure));
  Object.assign(find(root, `#${prefix}-snippet`), { value });
  const script = root.parentElement?.dataset.script; // Only a site has the element's.
  const field = Object.assign(find(root, `#${prefix}-element`), {
    value: script ? elementSnippet(script, url) : "",
  });
  field.closest(".field")?.toggleAttribute("hidden", !script);
}

/** @param {Lesson} lesson */
function showLinks(lesson) {
  const { root, open } = lesson;
  if (!open) return;
  const here = portableUrl(lesson, open, { embed: "", figure: "" });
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
  find(root, "[data-long-address] [data-length]").textContent = whole.length.toLocaleString("en");
  root.dispatchEvent(new Event("share-drawn"));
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
  actions.copy = async (button) => tell(button, await copyText(find(root, button.dataset.from ?? "")));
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
