// The exported back end: it computes nothing, and picks among the frames that NumPy made.

/** @import { Ask, Boot, Options, Refusal, Values } from "./types.js" */
import { readQuery } from "./address.js";
import { pick } from "./choices.js";
import { find } from "./dom.js";
import { Lesson } from "./lesson.js";

/** @typedef {{reads: string[], entries: Record<string, any>}} Table */

/** @type {Record<string, Promise<any>>} */
const unpacked = {};

/** @param {string} view */
function unpack(view) {
  const bytes = Uint8Array.from(atob(find(document, `#frames-${view}`).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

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
  const spelling = (/** @type {number} */ which) =>
    options.find((option) => folded(option[which]) === folded(text));
  return (spelling(0) ?? spelling(1))?.[0];
}

/** @type {Ask} */
async function play({ view = "", changes = {}, values: earlier = {}, shown }) {
  unpacked[view] ??= unpack(view);
  const { tables, pieces } = await unpacked[view];
  /** @type {Values} */
  const values = {};
  /** @type {Record<string, Refusal>} */
  const errors = {};
  /** @type {Record<string, Options>} */
  const options = {};
  const implied = [];
  const entry = (/** @type {Table} */ table) =>
    table.entries[table.reads.map((name) => values[name]).join("|")];
  const stale = (/** @type {Table} */ table) =>
    !shown || table.reads.some((name) => shown[name] !== values[name]);

  for (const setting of tables.settings) {
    const { name, label } = setting;
    const change = changes[name];
    const refuse = (/** @type {string} */ advice) => {
      errors[name] = { message: `${label} cannot be “${change.slice(0, 40)}”${advice}` };
    };
    if ("fixed" in setting) {
      values[name] = setting.fixed;
      implied.push(name); // A link that named it would not outlive the next export.
      const words = change?.normalize().trim().split(/\s+/).join(" ");
      if (words && words !== setting.fixed) refuse(" here: changing it needs the live lesson.");
      continue;
    }
    const [choices, fallback, allowed] = pieces[entry(setting)];
    const read = (/** @type {string | undefined} */ text) =>
      text === undefined ? undefined : text.trim() ? findOption(choices, text) : fallback;
    if (change !== undefined && read(change) === undefined) refuse(`. Use ${allowed}.`);
    const keys = [...(tables.shell.settings[name].shared ? [`shared.${name}`] : []), `${view}.${name}`, name];
    const texts = [change, ...keys.map((key) => earlier[key])];
    values[name] = texts.map(read).find((value) => value !== undefined) ?? fallback;
    if (stale(setting)) options[name] = choices;
  }
  const parts = tables.parts
    .filter(stale)
    .map((/** @type {Table} */ part) =>
      Object.fromEntries(Object.entries(entry(part)).map(([slot, index]) => [slot, pieces[index]])),
    );
  return { view, values, errors, options, parts, implied, shell: tables.shell };
}

/** @type {Boot} */
const boot = JSON.parse(find(document, "#boot").textContent);
boot.query = pick(readQuery(location.search), (_, value) => value);
new Lesson(find(document, "#lesson"), boot, play);
