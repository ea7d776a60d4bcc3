// The exported back end: stored frames, and where they cannot answer, Python if the export has it.

import { _ } from "../common/language.js";
import { Python } from "../python/python.js";
import { PythonStart } from "../python/python_start.js";
/** @import { Blocks } from "./blocks.js" */
/** @import { Runtime } from "../python/python.js" */
/** @import { Ask, Boot, Reply, Request, Values } from "../common/types.js" */
import { pick } from "../state/choices.js";
import { Lesson } from "../state/lesson.js";
import { parameters } from "../state/link.js";
import { StoredView } from "./stored.js";

/**
 * @typedef {object} Contents From export/contents.py.
 * @property {string} first
 * @property {Values} start
 * @property {Record<string, string>} indices For each view, the name of its index.
 * @property {string[]} computed The views that Python can answer for.
 * @property {Runtime | null} runtime
 */

/** One for an export, however many lessons on the page it answers. */
export class Player {
  /** @param {Contents} contents @param {Blocks} blocks @param {string} folder The address of the runtime's. */
  constructor(contents, blocks, folder = "") {
    this.contents = contents;
    this.blocks = blocks;
    this.python = contents.runtime && new Python(contents.runtime, folder, blocks);
  }

  /** The lesson as the whole page, at the state in its address. @param {HTMLElement} host @param {string} html */
  openPage(host, html) {
    const query = pick(parameters(location.search), (_, value) => value);
    return this.open(host, { html, query, wholePage: true });
  }

  /** @param {HTMLElement} host @param {Pick<Boot, "html" | "query" | "wholePage">} place */
  open(host, place) {
    const { python, contents } = this;
    /** @type {Ask} */
    const ask = async (request) => {
      if (!request.cancel) return this.#answer(request, host).catch((error) => this.#explain(error));
      if (request.cancel === "download") pythonStart?.cancel();
      else python?.cancel(host);
      return {};
    };
    const boot = { ...place, first: contents.first, start: contents.start };
    const lesson = new Lesson(host, boot, ask);
    const pythonStart = python && new PythonStart(lesson, python);
    return lesson;
  }

  /** @param {string} view */
  stored(view) {
    return StoredView.open(view, this.contents.indices[view], this.blocks);
  }

  /** @param {Error} error @returns {Reply} */
  #explain(error) {
    if (error.name !== "NetworkError") throw error;
    return {
      problem: _("A part of the lesson could not be loaded. Check the connection, and reload the page."),
    };
  }

  /** @param {Request} request @param {object} asker @returns {Promise<Reply>} */
  async #answer({ view = "", changes = {}, values = {}, shown = null, afresh = false, language }, asker) {
    const { start, computed } = this.contents;
    const stored = await this.stored(view);
    const fit = stored.follow(changes, values, afresh);
    const python = computed.includes(view) ? this.python : null;
    const isExact = stored.isExact(fit);
    if (!isExact && python?.state === "ready") {
      const reply = await python.ask({ view, changes, values, shown, afresh, language }, asker);
      if (reply.waiting || reply.problem) return reply;
      if (reply.values) {
        const implied = stored.implied(reply.values, start, (name) => !reply.changed?.includes(name));
        return { ...reply, implied, shell: stored.shell };
      }
    }

    this.python?.cancel(asker);
    const answer = await stored.answer(fit, shown);
    const implied = stored.implied(fit.values, start, (name) => !answer.changed.includes(name));
    if (!isExact && python && python.state !== "failed") return { ...answer, implied, postponed: fit.missed };
    const notStored = (/** @type {string} */ labels) =>
      python
        ? `${_("Changing %(labels)s needs Python, which could not start.", { labels })} ${python.whyFailed}`
        : _("This page holds prepared results, so changing %(labels)s needs the live lesson.", { labels });
    return { ...answer, implied, errors: stored.errors(fit, changes, notStored) };
  }
}
