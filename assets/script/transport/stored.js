// Answers from an export's tables. Nothing is computed here: it picks among frames that NumPy made.
// Each combination of typed values that the file holds has tables of its own.

import { _ } from "../common/language.js";
import { pick, withCleared } from "../state/choices.js";
/** @import { Answer, Options, Refusal, Shell, Values } from "../common/types.js" */
/** @import { Blocks } from "./blocks.js" */
import { Table } from "./blocks.js";

/** @typedef {{name: string, keys: string[], liveOnly: boolean}} Setting */
/** @typedef {{settings: number[], parts: string[], fixed: Values}} Combination */

/**
 * @typedef {object} Fit How near one combination comes to what was asked.
 * @property {Combination} combination
 * @property {Values} values
 * @property {Record<string, Record<string, any>>} rows Each setting's options and default.
 * @property {string[]} missed The settings that do not have the value that was asked for.
 */

/** Text without the differences that a person does not mean. ui/spelling.py does the same. @param {string} text */
function folded(text) {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("−", "-")
    .replaceAll("×", "x")
    .replace(/([a-z])[-_]/g, "$1")
    .replace(/\s/g, "");
  return /^[-+]?\d{1,12}(\.\d*)?$/.test(plain) ? String(Number(plain)) : plain;
}

/** @param {Options} options @param {string} text */
function findOption(options, text) {
  if (options.some(([value]) => value === text)) return text;
  const spelling = (/** @type {number} */ which) =>
    options.find((option) => option[which] !== undefined && folded(option[which]) === folded(text));
  return (spelling(0) ?? spelling(1) ?? spelling(2))?.[0];
}

/** A slider whose range has shrunk stops at its end. @param {Options} options @param {string} text */
function nearerEnd(options, text) {
  const [last] = options[options.length - 1];
  return /^\d+$/.test(text) && Number(text) > Number(last) ? last : undefined;
}

export class StoredView {
  /** @param {string} name @param {string} index The name of its index, among the blocks. @param {Blocks} blocks */
  static open(name, index, blocks) {
    return blocks.open(index, (json) => new StoredView(name, json, blocks));
  }

  /** @param {string} name @param {any} index What export/stored.py says of this view. @param {Blocks} blocks */
  constructor(name, index, blocks) {
    this.name = name;
    this.blocks = blocks;
    /** @type {Shell} */
    this.shell = index.shell;
    /** @type {Setting[]} */
    this.settings = index.settings;
    /** @type {Record<string, Values>} */
    this.spellings = index.spellings;
    /** @type {Combination[]} */
    this.combinations = index.combinations;
    /** @type {Table[]} */
    this.tables = index.tables.map((/** @type {any} */ stored) => new Table(stored));
  }

  /**
   * Where some changes lead, by the rule of ui/link.py.
   * @param {Values} named @param {Values} earlier @param {boolean} afresh They are a link's, which names the view.
   */
  follow(named, earlier, afresh) {
    const changes = withCleared(this.shell.settings, named);
    if (!afresh) return this.nearest(changes, earlier);
    const lasting = this.settings.filter(({ name }) => this.shell.settings[name].outlivesLinks);
    /** @param {Setting} [left] The one that gives way. */
    const keeping = (left) => {
      const keys = lasting.flatMap((setting) => (setting === left ? [] : setting.keys));
      return this.nearest(
        changes,
        pick(earlier, (key) => keys.includes(key)),
      );
    };
    const fits = (/** @type {Fit} */ { missed }) => !missed.some((name) => changes[name]);
    const whole = keeping();
    // A typed value that this file lacks is for Python to judge, if there is one.
    if (fits(whole) || !this.isExact(whole)) return whole;
    return lasting.map(keeping).find(fits) ?? whole;
  }

  /**
   * The combination that misses the fewest changes, and then the fewest earlier values.
   * @param {Values} changes @param {Values} earlier @returns {Fit}
   */
  nearest(changes, earlier) {
    const cost = (/** @type {Fit} */ { missed }) =>
      missed.reduce((sum, name) => sum + (name in changes ? 1000 : 1), 0);
    const best = this.combinations
      .map((combination) => this.#fit(combination, changes, earlier))
      .reduce((a, b) => (cost(b) < cost(a) ? b : a));
    // A refused change must not clear what it would have replaced.
    const spared = best.missed.flatMap((name) => (name in changes ? this.shell.settings[name].clears : []));
    const kept = pick(changes, (name, text) => text || !spared.includes(name));
    return Object.keys(kept).length < Object.keys(changes).length ? this.nearest(kept, earlier) : best;
  }

  /** Whether no typed value is missed, so that Python would say the same. @param {Fit} fit */
  isExact({ missed, combination }) {
    return !this.settings.some(
      ({ name, liveOnly }) => (liveOnly || name in combination.fixed) && missed.includes(name),
    );
  }

  /** @param {Combination} combination @param {Values} asked @param {Values} earlier @returns {Fit} */
  #fit(combination, asked, earlier) {
    /** @type {Fit} */
    const fit = { combination, values: {}, rows: {}, missed: [] };
    const changes = { ...asked };
    for (const [place, { name, keys, liveOnly }] of this.settings.entries()) {
      const row = this.tables[combination.settings[place]].row(fit.values);
      // Typed text that is an option's label, such as a recorded prompt, is that choice.
      const typed = this.shell.settings[name].replacedBy;
      const labelled =
        this.shell.settings[typed]?.kind === "text" &&
        row.options.find((/** @type {string[]} */ o) => o[1] === changes[typed]);
      if (labelled) Object.assign(changes, { [name]: labelled[0], [typed]: "" });

      const texts = [changes[name], ...keys.map((key) => earlier[key])].filter((text) => text !== undefined);
      const meant = [...texts.map((text) => this.#read(name, row, text)), row.default];
      if (this.shell.settings[name].kind === "slider" && changes[name] === undefined && texts.length)
        meant[0] ??= nearerEnd(row.options, texts[0]);
      fit.values[name] = liveOnly
        ? row.value
        : (combination.fixed[name] ?? meant.find((value) => value !== undefined));
      fit.rows[name] = row;
      if (fit.values[name] !== meant[0]) fit.missed.push(name);
    }
    return fit;
  }

  /** The value that some text means. @param {string} name @param {Record<string, any>} row @param {string} text */
  #read(name, row, text) {
    if (!text.trim()) return row.blank;
    if (row.options) return findOption(row.options, text);
    if (text === row.value) return text;
    return this.spellings[name]?.[text] ?? text.normalize().trim().split(/\s+/).join(" ");
  }

  /**
   * A message for each change that is no option, and one for all that only Python could show.
   * @param {Fit} fit @param {Values} changes @param {(labels: string) => string} notStored
   */
  errors({ combination, missed, rows }, changes, notStored) {
    /** @type {Record<string, Refusal>} */
    const errors = {};
    /** @type {Setting[]} */
    const unstored = [];
    for (const [place, setting] of this.settings.entries()) {
      const { name, liveOnly } = setting;
      const text = changes[name];
      if (!missed.includes(name) || !text?.trim()) continue;
      const { options, allowed } = rows[name];
      const { reads } = this.tables[combination.settings[place]].stored;
      if (options ? findOption(options, text) !== undefined : liveOnly) unstored.push(setting);
      // A fifth token may well be right, in a sentence that this file lacks.
      else if (!unstored.some((each) => reads.includes(each.name))) {
        const quoted = `“${[...text].slice(0, 40).join("")}${[...text].length > 40 ? "…" : ""}”`;
        const values = { label: this.shell.settings[name].label, text: quoted, allowed };
        errors[name] = { message: _("%(label)s cannot be %(text)s. Use %(allowed)s.", values) };
      }
    }
    const labels = unstored.map(({ name }) => this.shell.settings[name].label).join(", ");
    if (labels) errors[unstored[0].name] = { message: notStored(labels) };
    return errors;
  }

  /** @param {Fit} fit @param {Values | null | undefined} shown @returns {Promise<Answer>} */
  async answer({ combination, values, rows }, shown) {
    const tables = await this.#tablesOf(combination);
    const stale = this.settings.filter(
      ({ name }, place) =>
        rows[name].options && this.tables[combination.settings[place]].isStale(values, shown),
    );
    return {
      view: this.name,
      values,
      changed: Object.keys(values).filter((name) => values[name] !== rows[name].default),
      errors: {},
      options: Object.fromEntries(stale.map(({ name }) => [name, rows[name].options])),
      parts: tables.filter((table) => table.isStale(values, shown)).map((table) => table.row(values)),
      shell: this.shell,
    };
  }

  /** @param {Combination} combination */
  #tablesOf({ parts }) {
    return Promise.all(
      parts.map((part) => this.blocks.open(part, (json, numbers) => new Table(json, numbers))),
    );
  }

  /** By slot, the wordiest caption that the controls can bring up from here. @param {Values} values */
  async longestCaptions(values) {
    const length = (/** @type {string} */ html) =>
      html.replace(/<\/(p|li|tr)>/g, " ".repeat(30)).replace(/<[^>]*>/g, "").length;
    /** @type {Values} */
    const captions = {};
    for (const table of await this.#tablesOf(this.nearest(values, {}).combination)) {
      for (const slot of table.stored.slots.filter((each) => each.startsWith("html "))) {
        const sized = table.column(slot).map((html) => ({ html, size: length(html) }));
        if (sized.length)
          captions[slot.split(" ")[1]] = sized.reduce((a, b) => (b.size > a.size ? b : a)).html;
      }
    }
    return captions;
  }

  /**
   * The typed settings that the file opens with anyway. A link that named them would not outlive
   * the next export.
   * @param {Values} values @param {Values} start @param {(name: string) => unknown} isDefault
   */
  implied(values, start, isDefault) {
    const isImplied = (/** @type {Setting} */ { name, keys }) => {
      const key = keys.find((each) => each in start);
      return key ? start[key] === values[name] : isDefault(name);
    };
    return this.settings.filter((each) => each.liveOnly && isImplied(each)).map(({ name }) => name);
  }
}
