// While Python starts, stored frames answer, and what they cannot show is postponed, and asked again later.

import { within } from "../common/dom.js";
import { _ } from "../common/language.js";
/** @import { Lesson } from "../state/lesson.js" */
/** @import { View } from "../drawing/view.js" */
/** @import { Python } from "./python.js" */
/** @import { Answer, Turn, Values } from "../common/types.js" */
import { pick } from "../state/choices.js";
import { changesTo } from "../state/state.js";

const FIELD = "[data-setting] :is(textarea, input:not([type=radio], [type=range], [type=checkbox]))";

export class PythonStart {
  /** @type {Map<string, {changes: Values, linked: boolean}>} By view. */
  #postponed = new Map();
  #isQuiet = true; // until this lesson wants Python: another element on the page may have started it
  #resumesLink = false;
  /** @type {(() => void)[]} Presses of buttons that build on what is shown. */
  #presses = [];

  /** @param {Lesson} lesson @param {Python} python */
  constructor(lesson, python) {
    this.lesson = lesson;
    this.python = python;
    python.onChange.add(() => this.#onPython());
    lesson.onShown.push((view, answer, turn) => this.#onShown(view, answer, turn));
    lesson.root.addEventListener("focusin", (event) => {
      if (lesson.open && within(event, FIELD) && !python.state) this.#start(lesson.open.name);
    });
    // Before the page's own listener. A step from weights that are not shown yet must wait for them.
    lesson.root.addEventListener("click", (event) => this.#postponePress(event), { capture: true });
  }

  /** The learner will not wait. What they typed stays in its field. */
  cancel() {
    this.#postponed.clear();
    this.#presses = [];
    this.#isQuiet = true;
    this.lesson.open?.restoreControls();
  }

  /** @param {string} view */
  #start(view) {
    this.#isQuiet = false;
    this.python.start(view);
    this.#showProgress();
  }

  /** A caption's button is pressed again once the postponed values are shown: the one in its place then. @param {Event} event */
  #postponePress(event) {
    const button = within(event, "[data-slot] button[data-set]");
    if (!button || !this.#postponed.has(this.lesson.open?.name ?? "")) return;
    event.stopPropagation();
    this.lesson.press(button, (action) => this.#presses.push(action));
  }

  /** @param {View} view @param {Answer} answer @param {Turn} turn */
  #onShown(view, { postponed, errors }, { cause, changes, afresh }) {
    // As on a live page, what is wrong with a link is said at the top, where it is in sight.
    const faults = this.#resumesLink ? Object.values(errors).map(({ message }) => [message]) : [];
    if (faults.length) this.lesson.alerts.notice(...faults, [_("The default is shown instead.")]);
    this.#resumesLink = false;
    if (afresh || cause === "reset") this.#postponed.delete(view.name);
    const earlier = this.#postponed.get(view.name);
    if (postponed || earlier) {
      const isLink = Boolean(postponed) && cause !== "control" && cause !== "menu";
      const all = { ...earlier?.changes, ...changes };
      this.#postponed.set(view.name, { changes: all, linked: isLink || Boolean(earlier?.linked) });
      if (isLink || (postponed && !Object.keys(changes).length)) view.restoreControls();
    }
    if (postponed) this.#start(view.name);
    this.#resume();
  }

  #showProgress() {
    const { waiting, share } = this.#isQuiet ? {} : this.python.status;
    const text =
      waiting && this.#postponed.size ? `${_("The typed values are not shown yet.")} ${waiting}` : waiting;
    // An export has nothing else to download, so that line is free.
    this.lesson.alerts.progress("download", { waiting: text, share });
  }

  #onPython() {
    const { lesson, python } = this;
    lesson.root.dataset.python = python.state;
    this.#showProgress();
    // Values that are postponed get the reason in their own message.
    if (python.state === "failed" && !this.#isQuiet && !this.#postponed.has(lesson.open?.name ?? "")) {
      const notice = [
        _("Python could not start."),
        python.whyFailed,
        _("The other controls still work."),
      ].join(" ");
      lesson.alerts.notice([notice]);
      if (lesson.busy) lesson.problems.push(notice); // The next frame would take it away.
    }
    if (!lesson.busy) this.#resume(); // or else after the answer that is under way
  }

  #resume() {
    const { open } = this.lesson;
    if (!open || !["ready", "failed"].includes(this.python.state)) return;
    const own = this.#postponed.get(open.name);
    this.#postponed.delete(open.name);
    /** @type {Values} A sentence that was typed in another view is also this one's. */
    const shared = {};
    for (const [view, other] of this.#postponed) {
      const isShared = (/** @type {string} */ name) =>
        open.specs[name]?.typed && open.specs[name].shared && this.lesson.views[view].specs[name]?.shared;
      Object.assign(shared, pick(other.changes, isShared));
      other.changes = pick(other.changes, (name) => !isShared(name));
    }
    if (!own && !Object.keys(shared).length) return;
    const newer = changesTo(this.lesson.state.line, open.name);
    this.#resumesLink = Boolean(own?.linked);
    this.lesson.change({ ...shared, ...own?.changes, ...newer });
    for (const press of this.#presses.splice(0)) this.lesson.inTurn(press);
  }
}
