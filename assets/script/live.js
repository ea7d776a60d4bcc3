// The live back end: requests go to Python through the Panel component.

/** @import { Ask, Boot, Reply } from "./types.js" */
import { onConnectionLost } from "./bokeh.js";
import { pause } from "./dom.js";
import { Lesson } from "./lesson.js";

const PATIENCE = 8000; // ms without an answer, until the server is called slow
const KERNEL_PATIENCE = 2000;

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

  /** @param {"" | "slow" | "lost" | "no-kernel"} state */
  const setConnection = (state) => {
    lesson.alerts.connection(state);
    lesson.freeze(state !== "");
    if (state !== "lost") return;
    lesson.alerts.progress("view");
    lesson.alerts.progress("download");
  };
  /** @type {Ask} */
  const ask = (request) =>
    new Promise((resolve) => {
      const id = `${prefix}-${count++}`;
      model.send_msg(JSON.parse(JSON.stringify({ ...request, id }))); // Bokeh cannot send `undefined`.
      waiting.set(id, resolve);
      silence ||= setTimeout(() => closed || setConnection(navigator.onLine ? "slow" : "lost"), PATIENCE);
    });

  /** @type {Boot} */
  const boot = JSON.parse(model.boot);
  const lesson = new Lesson(el, { ...boot, reply: boot.reply && opened(boot.reply) }, ask);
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
    else if (!id) lesson.push(reply);
    else if ((reply.edition ?? 0) > lesson.edition) lesson.change({});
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
  lesson.request(lesson.opening.view, {});
  lesson.freeze(true);
}

/** @param {{el: HTMLElement, model: any, view: any}} component */
export function render({ el, model, view }) {
  start(el, model, view);
}
