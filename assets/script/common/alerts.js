// What the page says above the view: notices, progress, and the state of the connection.

/** @import { Status } from "./types.js" */
import { element, find, findAll, within } from "./dom.js";
import { _ } from "./language.js";

export class Alerts {
  /** @param {HTMLElement} root @param {boolean} wholePage Any error that nothing caught is then the lesson's. */
  constructor(root, wholePage) {
    this.root = root;
    // An event without an error is a warning, such as that of a ResizeObserver.
    if (wholePage) addEventListener("error", ({ error }) => error && this.fault());
    if (wholePage) addEventListener("unhandledrejection", () => this.fault());
    root.addEventListener("click", (event) => within(event, "[data-action=dismiss]") && this.notice());
  }

  /** @param {(string | Node)[][]} lines */
  notice(...lines) {
    const notice = find(this.root, "[data-notice]");
    if (notice.hidden && !lines.length) return;
    notice.hidden = !lines.length;
    find(notice, "div").replaceChildren(...lines.map((line) => element("p", {}, ...line)));
  }

  /** Adds a line to the notice that is on show, or begins one. @param {string} text */
  add(text) {
    const notice = find(this.root, "[data-notice]");
    if (notice.hidden) this.notice([text]);
    else find(notice, "div").append(element("p", {}, text));
  }

  /** @param {"view" | "download"} what @param {Status} status */
  progress(what, { waiting, share, place } = {}) {
    const line = find(this.root, `[data-waiting=${what}]`);
    if (line.hidden && !waiting) return;
    line.hidden = !waiting;
    const text = place
      ? _("%(waiting)s: you are number %(place)s in line.", { waiting, place })
      : `${waiting}…`;
    if (waiting && find(line, "span").textContent !== text) find(line, "span").textContent = text;
    if (typeof share === "number") find(line, "progress").setAttribute("value", String(share));
    else find(line, "progress").removeAttribute("value");
  }

  /** The script has failed. What is on screen may no longer be what the controls say. */
  fault() {
    find(this.root, "[data-fault]").hidden = false;
    this.progress("view");
  }

  /** @param {"" | "slow" | "lost" | "no-kernel"} state */
  connection(state) {
    for (const each of findAll(this.root, "[data-connection]"))
      each.hidden = each.dataset.connection !== state;
  }
}
