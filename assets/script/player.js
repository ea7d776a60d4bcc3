// The exported back end: stored frames, and where they cannot answer, Python if the export has it.

import { block } from "./blocks.js";
import { pick } from "./choices.js";
import { find } from "./dom.js";
import { Lesson } from "./lesson.js";
/** @import { Ask, Boot } from "./types.js" */
import { parameters } from "./link.js";
import { Python } from "./python.js";
import { PythonStart } from "./python_start.js";
import { StoredView } from "./stored.js";

/** @type {Boot & {indices: Record<string, number>, runtime: {file: string, size: number} | null, computed: string[]}} */
const boot = JSON.parse(find(document, "#boot").textContent);
boot.query = pick(parameters(location.search), (_, value) => value);
const anyPython = boot.runtime && new Python(boot.runtime);

/** @type {Ask} */
async function play({ view = "", changes = {}, values = {}, shown = null, afresh = false, cancel }) {
  if (cancel === "download") pythonStart?.cancel();
  else if (cancel) anyPython?.cancel();
  if (cancel) return {};

  const stored = await block(boot.indices[view], (index) => new StoredView(view, index));
  const fit = stored.follow(changes, values, afresh);
  const python = boot.computed.includes(view) ? anyPython : null;
  const isExact = stored.isExact(fit);
  if (!isExact && python?.state === "ready") {
    const reply = await python.ask({ view, changes, values, shown, afresh });
    if (reply.waiting || reply.problem) return reply;
    if (reply.values) {
      const implied = stored.implied(reply.values, boot.start, (name) => reply.implied?.includes(name));
      return { ...reply, implied, shell: stored.shell };
    }
  }

  anyPython?.cancel();
  const answer = await stored.answer(fit, shown);
  const implied = stored.implied(
    fit.values,
    boot.start,
    (name) => fit.values[name] === fit.rows[name].default,
  );
  if (!isExact && python && python.state !== "failed") return { ...answer, implied, held: fit.missed };
  const why = python ? `it needs Python, and ${python.whyFailed}.` : "changing it needs the live lesson.";
  return { ...answer, implied, errors: stored.errors(fit, changes, why) };
}

// The page has already told a browser that is too old.
const lesson = find(document, "#too-old").hidden && new Lesson(find(document, "#lesson"), boot, play);
const pythonStart = lesson && anyPython ? new PythonStart(lesson, anyPython) : null;
