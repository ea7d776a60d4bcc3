// Share: the link, the iframe snippet, and the buttons that copy and save.

/** @import { Lesson } from "../lesson.js" */
import { find, findAll, within } from "../dom.js";
import { features } from "../lesson.js";
import { copyText, saveFile } from "../saving.js";

/** @param {URL} url @param {string} title @param {number} height */
export function iframeSnippet(url, title, height) {
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  const attributes = { src: url, title, width: "100%", height, style: "border: 0", loading: "lazy" };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, String(value));
  return frame.outerHTML;
}

/** @param {Lesson} lesson */
function showLinks(lesson) {
  const { root, open } = lesson;
  if (!open || !lesson.boot.wholePage) return;
  const whole = String(lesson.url({ embed: "", figure: "" }));
  find(root, "[data-full-size]").setAttribute("href", whole);
  if (find(root, ".share").hidden) return;
  const title = `${find(root, "h1").textContent}: ${find(open.section, "h2").textContent}`;
  const alone = lesson.url({ embed: "1", figure: "", tour: "", present: "" });
  Object.assign(find(root, "#share-link"), { value: whole });
  Object.assign(find(root, "#share-snippet"), { value: iframeSnippet(alone, title, open.shell.height) });
  const isLocal =
    location.protocol === "file:" || ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  find(root, "[data-local-address]").hidden = !isLocal;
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
    if (!link) return;
    event.preventDefault();
    const opened = window.open(link.getAttribute("href") ?? "");
    if (opened) return;
    showShare(lesson, true);
    tell(
      find(root, "#share-link"),
      "This course page forbids new tabs. Copy the link, and open it yourself.",
    );
  });
});
