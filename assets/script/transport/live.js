// The live back end: stored frames, and where they cannot answer, Python through the Panel component.

import { pause } from "../common/dom.js";
import { onConnectionLost } from "../drawing/bokeh.js";
import { Lesson } from "../state/lesson.js";
/** @import { Ask, Boot, Reply, Request } from "../common/types.js" */
/** @import { View } from "../drawing/view.js" */
import { Blocks, fromBase64 } from "./blocks.js";
import { StoredView } from "./stored.js";

const PATIENCE = 8000; // ms without an answer, until the server is called slow
const KERNEL_PATIENCE = 2000;
const AFTER_PAINT = 300; // ms until a view asks for its stored frames

/** Python keeps parts as JSON text. @param {any} reply @returns {Reply} */
function opened(reply) {
  return { ...reply, parts: reply.parts?.map((/** @type {string} */ part) => JSON.parse(part)) };
}

/** @param {HTMLElement} el @param {any} model @param {any} view */
async function start(el, model, view) {
  while (!el.isConnected) await pause(20); // The plots read their colours from the page.
  /** @type {Map<string, (reply: Reply) => void>} */
  const waiting = new Map();
  const prefix = Math.random().toString(36).slice(2); // A notebook can show one widget twice.
  let count = 0;
  let silence = 0;
  let closed = false;
  let revision = 0; // Python counts the changes to a widget's parameters. This is the last that we heard of.

  /** @param {"" | "slow" | "lost" | "no-kernel"} state */
  const setConnection = (state) => {
    lesson.alerts.connection(state);
    lesson.freeze(state !== "");
    if (state !== "lost") return;
    lesson.alerts.progress("view");
    lesson.alerts.progress("download");
  };
  /** @type {Ask} */
  const askPython = (request) =>
    new Promise((resolve) => {
      const id = `${prefix}-${count++}`;
      model.send_msg(JSON.parse(JSON.stringify({ ...request, id }))); // Bokeh cannot send `undefined`.
      waiting.set(id, resolve);
      silence ||= setTimeout(() => closed || setConnection(navigator.onLine ? "slow" : "lost"), PATIENCE);
    });

  /** A reply that a newer one has overtaken is not shown. @param {Reply} reply @returns {Reply} */
  const unlessStale = (reply) => {
    if ((reply.revision ?? revision) < revision) return {};
    revision = reply.revision ?? revision;
    return reply;
  };

  /** @type {WeakMap<View, StoredView | null>} null while they are on their way, or if there are none. */
  const stored = new WeakMap();

  /** @type {Ask} */
  const ask = async (request) => {
    if (!request.changes) return askPython(request);
    const frames = request.shown ? stored.get(lesson.views[request.view ?? ""]) : null;
    const { changes = {}, values = {}, afresh = false } = request;
    const fit = frames?.follow(changes, values, afresh);
    // Python words whatever is refused.
    if (!fit || !frames?.isExact(fit) || fit.missed.some((name) => name in changes))
      return unlessStale(await askPython({ ...request, revision }));
    return { ...(await frames.answer(fit, request.shown)), shell: undefined };
  };

  /** @type {Boot & {blocks: Record<string, string>}} */
  const boot = JSON.parse(model.boot);
  const blocks = new Blocks((name) => fromBase64(boot.blocks[name]));
  const [html, first] = await Promise.all([blocks.open("html", String), blocks.open("reply", opened)]);
  const lesson = new Lesson(el, { ...boot, html, reply: unlessStale(first) }, ask);
  lesson.onShown.push(async (open) => {
    if (stored.has(open) || !boot.wholePage) return; // A widget's parameters must hear of every click.
    stored.set(open, null);
    await pause(AFTER_PAINT);
    const isWanted = () => lesson.open === open && !closed;
    const reply = await lesson.askAside({ view: open.name, frames: "" }, isWanted);
    if (!reply) stored.delete(open); // They are asked for again when the view is.
    if (!reply?.index) return;
    const tables = new Blocks((name) => fromBase64(reply.blocks?.[name] ?? ""));
    const frames = await StoredView.open(open.name, reply.index, tables);
    await frames.answer(frames.nearest({}, {}), null); // No click then waits for a table to be unpacked.
    stored.set(open, frames);
    open.section.toggleAttribute("data-prepared", true);
  });

  model.on("msg:custom", (/** @type {string} */ text) => {
    const { id, ...message } = JSON.parse(text);
    const reply = opened(message);
    const resolve = waiting.get(id);
    waiting.delete(id);
    clearTimeout(silence);
    silence = 0;
    if (lesson.frozen && !closed) setConnection("");
    if (resolve) resolve(reply);
    // Python has set a parameter, or this widget was clicked where it is also shown.
    else if (!id) lesson.push(unlessStale(reply));
    else if ((reply.revision ?? 0) > revision) lesson.change({}, "program");
  });
  onConnectionLost(view, () => {
    closed = true;
    setConnection("lost");
  });

  // A page that Back brings out of the browser's cache has lost its socket.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && boot.wholePage) location.reload();
  });
  if (boot.wholePage) return;
  // A saved notebook shows its widgets with no Python behind them. So they wait to hear from it.
  silence = setTimeout(() => setConnection("no-kernel"), KERNEL_PATIENCE);
  lesson.change({}, "program");
  lesson.freeze(true);
}

/** @param {{el: HTMLElement, model: any, view: any}} component */
export function render({ el, model, view }) {
  start(el, model, view);
}
