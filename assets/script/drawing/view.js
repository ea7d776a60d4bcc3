// One open view: its controls, captions, plots and tables, and the frame that they show.

import { element, find, findAll } from "../common/dom.js";
/** @import { Answer, Control, Shell, Turn, Values } from "../common/types.js" */
import { controlKinds } from "../controls/controls.js";
import { setMarkup } from "../element/styles.js";
import { Plots } from "./plots.js";
import { drawTable } from "./tables.js";

export class View {
  /** @type {Values | null} The settings that the frame on screen was made for. */
  shown = null;
  /** @type {string[]} */
  implied = [];
  /** @type {Record<string, Control>} */
  controls = {};
  scroll = 0;
  /** @type {Map<string, string>} The JSON in each slot and list of options, to see what changed. */
  #known = new Map();

  /**
   * @param {string} name
   * @param {Shell} shell
   * @param {(changes: Values, details?: Partial<Turn>) => void} onChange
   * @param {(within: HTMLElement) => void} onMarkup Called for whatever markup enters the page.
   */
  constructor(name, shell, onChange, onMarkup) {
    this.name = name;
    this.shell = shell;
    this.specs = shell.settings;
    this.onMarkup = onMarkup;
    /** @type {HTMLElement} */
    this.section = find(setMarkup(element("template"), shell.html).content, "section");
    this.plots = new Plots(this.section, shell.plots);
    for (const box of this.all("[data-setting]")) {
      const setting = box.dataset.setting ?? "";
      const make = controlKinds[this.specs[setting].kind];
      this.controls[setting] = make(
        box,
        (value, details) => onChange({ [setting]: value }, details),
        `${name}-${setting}`,
      );
    }
    for (const details of this.all("details")) details.addEventListener("toggle", () => this.#drawTables());
    onMarkup(this.section);
  }

  /** @param {string} selector */
  all(selector) {
    return findAll(this.section, selector);
  }

  /**
   * @param {Pick<Answer, "values" | "options" | "errors" | "postponed" | "adopt">} answer
   * @param {Pick<Turn, "cause" | "changes" | "afresh">} turn
   * @param {Values} newer Changes made since this answer was asked for. Their controls are left alone.
   */
  showControls({ values, options, errors, postponed, adopt }, { cause, changes, afresh }, newer = {}) {
    const isWhole = Boolean(afresh || adopt) || cause === "reset" || cause === "restore";
    const refused = Object.keys(errors).some((name) => name in changes);
    for (const [name, control] of Object.entries(this.controls)) {
      if (name in options && this.#isNew(`options ${name}`, options[name]))
        control.setOptions?.(options[name]);
      else if (name in newer || postponed?.includes(name)) continue;
      const accepted = name in changes && !errors[name] && !(refused && !changes[name]);
      control.show(values[this.specs[name].replacedBy] ? null : values[name], {
        asked: accepted || isWhole,
        linked: isWhole || ["link", "step", "button", "back", "program"].includes(cause),
        restored: cause === "cancel",
      });
    }
  }

  /** Opens the folds that hide one of these settings. @param {string[]} names */
  unfold(names) {
    for (const name of names.filter((each) => !this.implied.includes(each))) {
      for (const fold of this.all(`details:has([data-setting="${name}"])`)) fold.setAttribute("open", "");
    }
  }

  /** Puts the controls back as the frame on screen has them. */
  restoreControls() {
    if (this.shown)
      this.showControls({ values: this.shown, options: {}, errors: {} }, { cause: "cancel", changes: {} });
  }

  /** @param {Answer["parts"]} parts */
  showFrame(parts) {
    const { props, sources } = this.plots;
    /** @type {Set<string>} */
    const changed = new Set();
    for (const [slot, piece] of parts.flatMap(Object.entries)) {
      if (!this.#isNew(slot, piece)) continue;
      const [kind, name, column] = slot.split(" ");
      if (kind === "html") this.#showHtml(name, piece);
      else if (kind === "css") this.section.style.setProperty(`--${name}`, piece);
      else if (kind === "props") props.set(name, piece);
      else sources.set(name, { ...sources.get(name), [column]: piece });
      if (kind === "data" || kind === "props") changed.add(name);
    }
    this.plots.update(changed);
    this.#drawTables();
    for (const counter of this.all("[data-count]")) {
      counter.textContent = String(this.all(counter.dataset.count ?? "").length);
    }
  }

  /** @param {string} key @param {unknown} value */
  #isNew(key, value) {
    const json = JSON.stringify(value);
    return this.#known.get(key) !== json && Boolean(this.#known.set(key, json));
  }

  /** @param {string} name @param {string} html */
  #showHtml(name, html) {
    for (const slot of this.all(`[data-slot="${name}"]`)) {
      // What replaces itself must not drop the keyboard back to the top of the page.
      const stops = () => findAll(slot, "a[href], button, [tabindex]");
      const focused = stops().findIndex((each) => each.matches(":focus"));
      setMarkup(slot, html);
      this.onMarkup(slot);
      if (focused >= 0)
        (stops()[focused] ?? Object.assign(slot, { tabIndex: -1 })).focus({ preventScroll: true });
    }
  }

  #drawTables() {
    for (const box of this.all("details[open] [data-table]")) {
      drawTable(box, this.plots.sources.get(box.dataset.table ?? "") ?? {});
    }
  }
}
