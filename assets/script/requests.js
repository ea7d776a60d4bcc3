// The line of requests. One is under way at a time, and changes made meanwhile merge into the
// next, so a fast drag queues no frames and ends on its last value.

/** @import { Asked, Reply, Values } from "./types.js" */
import { pause } from "./dom.js";

const POLL_INTERVAL = 80; // ms between questions about slow work
const LATE = 400; // ms until the frame on screen fades

/** @param {Reply} reply */
export function untilNextTry(reply) {
  return pause(reply.retry ?? POLL_INTERVAL);
}

/** @param {Asked} earlier @param {Asked} later @returns {Asked | null} Both as one, if they can be. */
function merged(earlier, later) {
  if (earlier.reply) return null;
  if (earlier.view !== later.view || later.fresh) return null;
  return { ...earlier, ...later, changes: { ...earlier.changes, ...later.changes } };
}

export class Requests {
  /** @type {Asked[]} */
  #line = [];
  #cancelled = false;
  /** Ends a pause, which can last seconds in a long line. */
  #wake = () => {};
  busy = false;

  /**
   * @param {HTMLElement} root
   * @param {(asked: Asked) => Promise<Reply>} send
   * @param {(reply: Reply, asked: Asked) => Promise<void>} receive
   * @param {() => void} abandon Called when nobody waits for a slow request any more.
   */
  constructor(root, send, receive, abandon) {
    this.root = root;
    this.send = send;
    this.receive = receive;
    this.abandon = abandon;
  }

  /** @param {Asked} asked */
  add(asked) {
    const last = this.#line.at(-1);
    const both = last && merged(last, asked);
    if (both) this.#line.pop();
    this.#line.push(both ?? asked);
    this.#wake();
    if (!this.busy) this.#work();
  }

  cancel() {
    this.#cancelled = true;
    this.#wake();
  }

  /** The changes to a view that are still in line. @param {string} view @returns {Values} */
  pending(view) {
    return Object.assign({}, ...this.#line.filter((each) => each.view === view).map((each) => each.changes));
  }

  async #work() {
    this.busy = true;
    this.root.classList.add("asking");
    try {
      while (this.#line.length) {
        if (this.#line[0].after) await this.#line[0].after;
        await this.#serve(/** @type {Asked} */ (this.#line.shift()));
      }
    } finally {
      this.busy = false;
      this.root.classList.remove("asking", "late");
    }
  }

  /** @param {Asked} first */
  async #serve(first) {
    const fading = setTimeout(() => this.root.classList.add("late"), LATE);
    this.#cancelled = false;
    /** @type {Asked | null} */
    let asked = first;
    while (asked) {
      const reply = asked.reply ?? (await this.send(asked));
      if (!reply.waiting || reply.view) {
        clearTimeout(fading);
        this.root.classList.remove("late");
        return this.receive(reply, asked);
      }
      await this.receive(reply, asked);
      if (!this.#cancelled && !this.#line.length) {
        await new Promise((resume) => {
          this.#wake = () => resume(null);
          untilNextTry(reply).then(resume);
        });
      }
      // A newer change joins a slow request. Any other request takes its place.
      asked = this.#cancelled ? null : { ...asked, reply: undefined };
      if (asked && this.#line.length) {
        asked = merged(asked, this.#line[0]);
        if (asked) this.#line.shift();
      }
    }
    clearTimeout(fading);
    this.abandon();
  }
}
