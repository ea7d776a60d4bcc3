// The line of requests. They are answered one at a time, in the order in which they were made.
// Changes to one control merge while they wait, so a fast drag queues no frames.

/** @import { Travel } from "./history.js" */
/** @import { Asked, Reply, Values } from "../common/types.js" */
import { pause } from "../common/dom.js";

const POLL_INTERVAL = 80; // ms between questions about slow work
const LATE = 400; // ms until the frame on screen fades

/** @typedef {(() => unknown) & {travel?: Travel}} Action */
/** @typedef {Asked | Action} Turn A request, or an action that waits for those before it. */

/**
 * @typedef {object} Handlers
 * @property {(asked: Asked) => Promise<Reply>} send
 * @property {(reply: Reply, asked: Asked) => Promise<void>} receive
 * @property {(replaced?: Asked) => void} abandon Nobody waits for a slow request any more.
 * @property {(error: unknown) => void} fail
 */

/** @param {Reply} reply */
export function untilNextTry(reply) {
  return pause(reply.retry ?? POLL_INTERVAL);
}

/** @param {Asked} earlier @param {Asked} later @returns {Asked} */
function joined(earlier, later) {
  return { ...earlier, ...later, changes: { ...earlier.changes, ...later.changes } };
}

/** @param {Asked} earlier @param {Asked} later */
function isSameControl(earlier, later) {
  const control = (/** @type {Asked} */ { view, changes, byControl }) =>
    byControl && `${view} ${Object.keys(changes)}`;
  return control(earlier) && control(earlier) === control(later);
}

export class Requests {
  /** @type {Turn[]} */
  #line = [];
  /** @type {Asked | null} */
  #current = null;
  #acting = false;
  #cancelled = false;
  /** Ends a pause, which can last seconds in a long line. */
  #wake = () => {};
  busy = false;

  /** @param {HTMLElement} root @param {Handlers} handlers */
  constructor(root, handlers) {
    this.root = root;
    this.handlers = handlers;
  }

  /** @param {Asked} asked */
  add(asked) {
    const last = this.#line.at(-1);
    if (typeof last === "object" && isSameControl(last, asked)) this.#line.splice(-1, 1, joined(last, asked));
    else this.#line.push(asked);
    this.#wake();
    if (!this.busy) this.#work();
  }

  /**
   * For an action whose meaning depends on what is shown, such as "take a step" or "next": it is
   * done once all earlier requests are answered, and what it asks for goes before any later one.
   * @param {Action} action
   */
  inTurn(action) {
    if (this.busy && !this.#acting) this.#line.push(action);
    else action();
  }

  cancel() {
    this.#cancelled = true;
    this.#wake();
  }

  get #waiting() {
    return this.#line.filter((turn) => typeof turn === "object");
  }

  get unanswered() {
    return [...(this.#current ? [this.#current] : []), ...this.#waiting];
  }

  /** The requests, and the moves of Back and Forward among them. @returns {(Asked | Travel)[]} */
  get unfinished() {
    const turns = [this.#current ?? [], this.#line].flat();
    return turns.flatMap((turn) => (typeof turn === "object" ? turn : (turn.travel ?? [])));
  }

  /** The changes to a view that are still in line. @param {string} view @returns {Values} */
  pending(view) {
    return Object.assign(
      {},
      ...this.#waiting.filter((each) => each.view === view).map((each) => each.changes),
    );
  }

  async #work() {
    this.busy = true;
    this.root.classList.add("asking");
    while (this.#line.length) {
      const [turn] = this.#line;
      try {
        if (typeof turn === "function") this.#act();
        else {
          if (turn.after) await turn.after;
          await this.#serve(/** @type {Asked} */ (this.#line.shift()));
        }
      } catch (error) {
        this.handlers.fail(error);
      }
    }
    this.busy = false;
    this.root.classList.remove("asking");
  }

  #act() {
    const [action, ...later] = this.#line.splice(0);
    this.#acting = true;
    try {
      /** @type {() => unknown} */ (action)();
    } finally {
      this.#acting = false;
      this.#line.push(...later);
    }
  }

  /** @param {Asked} first */
  async #serve(first) {
    const fading = setTimeout(() => this.root.classList.add("late"), LATE);
    this.#cancelled = false;
    this.#current = first;
    let reply;
    let asked = first;
    try {
      while (this.#current) {
        asked = this.#current;
        reply = asked.reply ?? (await this.handlers.send(asked));
        if (!reply.waiting || reply.view) break;
        await this.handlers.receive(reply, asked);
        this.#current = await this.#nextTry(asked, reply);
        reply = undefined;
      }
    } finally {
      clearTimeout(fading);
      this.root.classList.remove("late");
      this.#current = null;
    }
    if (reply) await this.handlers.receive(reply, asked);
    else this.handlers.abandon(this.#cancelled ? undefined : asked);
  }

  /**
   * A newer change joins a slow request. Any other request takes its place.
   * @param {Asked} asked @param {Reply} reply @returns {Promise<Asked | null>}
   */
  async #nextTry(asked, reply) {
    if (!this.#cancelled && typeof this.#line[0] !== "object") {
      await new Promise((resume) => {
        this.#wake = () => resume(null);
        untilNextTry(reply).then(resume);
      });
    }
    const [again, next] = [{ ...asked, reply: undefined }, this.#line[0]];
    if (this.#cancelled) return null;
    if (typeof next !== "object") return again;
    if (next.view !== asked.view || next.fresh || next.travelled) return null;
    this.#line.shift();
    return joined(again, next);
  }
}
