// The way through a guided lesson.
//
// The card moves at once, so that Back and Reload find every move, and its requests wait in line.
// While the stage is behind the card, it stays veiled for each open step that it may still show.

import { find, findAll } from "../common/dom.js";
import { _ } from "../common/language.js";
import { Link } from "../state/link.js";
/** @import { Lesson } from "../state/lesson.js" */
/** @import { Asked, How } from "../common/types.js" */
import { drawCard, laterLinks, showResult } from "./card.js";
import { pageNumber, turnPage } from "./pages.js";
import { Predictions, SKIPPED } from "./predictions.js";
import { markNeeded, showFigure, unfoldNeeded, veilMarks } from "./spotlight.js";

/** @param {HTMLElement} anchor */
function linkOf(anchor) {
  return Link.parse(anchor.getAttribute("href") ?? "");
}

/** @typedef {How & {ofTour?: boolean, target?: string}} Marked */

/**
 * The tour brings a link's target into sight by itself, once it has made room for it.
 * @param {Link} link @returns {Marked}
 */
function marked(link, target = link.anchor && link.target) {
  return { ofTour: true, target, reveal: undefined };
}

export class Tour {
  /** The step, from 1. The summary follows the last one, and 0 is off the path. */
  at = 0;
  /** Moves of Back and Forward whose state is not shown yet. */
  #travels = 0;
  /** Actions that wait for the stage. */
  #waiting = 0;
  /** @type {Link[]} The step's opening, and the links followed since. */
  #route = [];
  /** @type {string | undefined} The reader's own notation, while a step's is shown. */
  #ownNotation;

  /** @param {Lesson} lesson @param {HTMLElement} card */
  constructor(lesson, card) {
    this.lesson = lesson;
    this.card = card;
    this.steps = findAll(card, "[data-step]");
    this.end = this.steps.length;
    const answers = this.steps.map((step) => step.querySelector("[data-right]")?.getAttribute("value") ?? "");
    this.predictions = new Predictions(card.dataset.edition ?? "", answers.slice(0, -1));
  }

  /** @returns {HTMLElement | undefined} */
  get step() {
    return this.steps[this.at - 1];
  }

  get isOpen() {
    return this.predictions.standing(this.at) === "open";
  }

  /** Whether the stage has yet to show a move that the card has made. */
  get #isBehind() {
    return this.#travels > 0 || this.lesson.requests.unanswered.some((asked) => "ofTour" in asked);
  }

  /** Takes up a step, before the page's first request. @param {number} [resumed] In place of the address's. */
  begin(resumed) {
    const { lesson } = this;
    const { view, choices } = lesson.link;
    const bare = !view && !Object.keys(choices).length && !("tour" in lesson.page);
    const named = bare && "own" in this.card.dataset ? 1 : this.#inAddress();
    this.#moveTo(resumed ?? named);
    const [link] = this.#route;
    // After a reload the state is the learner's. But a shared one may hold the answer.
    if (!link || (this.at === named && this.#uses(view) && !this.isOpen)) return;
    // The step's own request may be in line already, behind changes to the view before.
    const isInLine = lesson.resumed.some((turn) => "left" in turn || ("ofTour" in turn && turn.fresh));
    if (this.at === named && isInLine) return;
    const opening = { view: link.view, changes: link.settings, opening: true, ...marked(link) };
    lesson.opening = { ...opening, fresh: "link" };
  }

  /**
   * Does it at once, unless it must see the stage first, or an earlier action is waiting to.
   * @param {() => unknown} action @param {boolean} needsStage
   */
  inOrder(action, needsStage = false) {
    if (!needsStage && !this.#waiting) return this.lesson.frozen || action();
    this.#waiting++;
    this.lesson.requests.inTurn(() => {
      this.#waiting--;
      if (!this.#travels && !this.lesson.frozen) action(); // Back has left the step that it was meant for.
    });
  }

  /** Back and Forward bring their own state. */
  travel() {
    this.#travels++;
    this.#moveTo(this.#inAddress());
    this.lesson.requests.inTurn(() => {
      this.#travels--;
      // That place may have been left before its state came.
      const isLost = !this.#isBehind && this.#route.length && !this.#uses(this.lesson.open?.name);
      if (isLost) this.turnTo(this.at);
      else this.#arrive({});
    });
  }

  /** @param {number} number */
  turnTo(number) {
    if (!this.steps[number - 1]) return;
    const again = number === this.at;
    this.#moveTo(number);
    // A step is a place for Back even within one view. So its request must not make another.
    this.lesson.keepUrl(again ? "replace" : "push");
    for (const link of this.#route) this.lesson.follow(link, { ...marked(link), stays: true, linked: false });
    this.#focusTitle();
  }

  /** @param {HTMLElement} anchor One of the step's later links. */
  follow(anchor) {
    anchor.classList.add("followed");
    this.card.classList.toggle("folded", Boolean(anchor.closest(".result")));
    const link = linkOf(anchor);
    this.#route.push(link);
    this.lesson.follow(link, marked(link, link.target));
    this.#draw();
  }

  /** A link to a view that the step does not use leaves the path, before that view comes. @param {string} view */
  headFor(view) {
    if (this.at && !(this.#route.length && this.#uses(view))) this.#moveTo(0);
  }

  leave() {
    this.predictions.staged = [];
    this.#moveTo(0);
    this.lesson.keepUrl("push");
    this.#dressStage();
    this.lesson.open?.all("h2")[0].focus({ preventScroll: true });
  }

  /** Clears a rehearsal: the predictions, and what was answered on the pages of a view. */
  restart() {
    const { choices, views } = this.lesson;
    for (const name of this.steps.flatMap((step) => step.dataset.paged ?? [])) {
      const keys = Object.keys(choices.made).filter((key) => key.startsWith(`${name}.`));
      choices.restore(Object.fromEntries(keys.map((key) => [key, null])));
      turnPage(views[name], -pageNumber(views[name]));
    }
    this.predictions.made.clear();
    this.turnTo(1);
  }

  /** The first choice stands. @param {string} choice */
  predict(choice) {
    const { step } = this;
    if (!step || !this.isOpen) return;
    this.predictions.made.set(this.at, choice);
    this.card.classList.add("folded");
    this.#draw();
    find(step, ".result").focus({ preventScroll: true });
    showResult(this.card);
    this.#reveal(this.#route[0]?.target);
  }

  /** What a clicker's forward key does next: follow a link, reveal an answer that is not graded, or go on. */
  forward() {
    const due = this.step?.querySelector("a.due");
    if (due instanceof HTMLElement) this.follow(due);
    else if (this.isOpen && !this.predictions.areGraded) this.predict(SKIPPED);
    else this.turnTo(this.at + 1);
  }

  backward() {
    this.turnTo(this.#route.length > 1 ? this.at : this.at - 1);
  }

  /** On a phone, the question makes room for the stage once it is answered. This brings it back. */
  unfold() {
    this.card.classList.remove("folded");
    this.#focusTitle();
  }

  /** @param {Asked & Marked} asked */
  shown(asked) {
    const { lesson } = this;
    if (this.#isBehind) return;
    // "Back to …" leads back into the step that a link in its view had left.
    const left = this.steps[this.predictions.last - 1];
    if (!this.at && asked.restoring && asked.returning && this.#uses(asked.view, left)) {
      this.#moveTo(this.predictions.last);
      lesson.keepUrl();
    }
    this.#arrive(asked);
    // Back needs an address that holds the whole state.
    if (asked.opening && this.at) lesson.keepUrl();
    if (asked.opening) showResult(this.card);
  }

  /** The stage has caught up with the card. @param {Marked} asked */
  #arrive(asked) {
    const { lesson } = this;
    if (this.#isBehind) return;
    const wentOff = (asked.linked || asked.onward) && !asked.ofTour;
    if (this.at && (this.#route.length ? !this.#uses(lesson.open?.name) : wentOff)) {
      this.#moveTo(0);
      lesson.keepUrl();
    }
    // A step without a stage leaves an earlier one's state there, out of sight.
    if (this.#route.length || !this.at) this.predictions.staged = [this.at];
    if (asked.ofTour || !asked.byControl) this.#dressStage();
    this.#draw();
    this.#reveal(asked.target);
  }

  /** @param {string} [target] */
  #reveal(target) {
    const { open, navigation } = this.lesson;
    if (target && open && this.at && !this.isOpen && !this.#isBehind) navigation.reveal(open, target);
  }

  /** Gives the view the step's figure and notation, and shows what the step needs of it. */
  #dressStage() {
    const { lesson, step } = this;
    const { open, root } = lesson;
    if (!open || (step && !this.#route.length)) return;
    const latest = [...this.#route].reverse();
    const figure = latest.find(({ view, page }) => view || "figure" in page)?.page.figure;
    for (const view of Object.values(lesson.views)) showFigure(view, view === open ? figure : "");
    const targets = this.#route.filter(({ anchor }) => anchor).map(({ target }) => target);
    if (step) markNeeded(open, step.dataset.controls?.split(" ") ?? [], targets);
    if (step) unfoldNeeded(open);

    const shown = root.dataset.notation ?? "rows";
    const named = latest.find(({ page }) => page.notation)?.page.notation;
    const wanted = named ?? (step && this.#ownNotation) ?? shown;
    this.#ownNotation = named ? (this.#ownNotation ?? shown) : undefined;
    if (wanted !== shown) lesson.actions.notation(find(root, "[data-action=notation]"));
  }

  #focusTitle() {
    scrollTo(0, 0);
    this.step?.querySelector("h2")?.focus({ preventScroll: true });
    this.card.scrollIntoView({ block: "nearest" }); // The course page around a frame may have scrolled.
  }

  /** @param {string | undefined} view */
  #uses(view, step = this.step) {
    return Boolean(view && step?.dataset.uses?.split(" ").includes(view));
  }

  #inAddress() {
    const given = this.lesson.page.tour?.trim().toLowerCase() ?? "";
    const number = given === "end" ? this.end : Number(given);
    if (number === 0 || (Number.isInteger(number) && number > 0 && number <= this.end)) return number;
    const values = { text: given.slice(0, 40), last: this.end - 1 };
    this.lesson.problems.push(_("Tour cannot be “%(text)s”. Use a step from 1 to %(last)s.", values));
    return 1;
  }

  /** @param {number} number */
  #moveTo(number) {
    const { lesson, predictions } = this;
    if (number && number !== this.at) lesson.navigation.expand(false);
    this.at = number;
    const opening = this.step?.dataset.opening;
    this.#route = opening ? [Link.parse(opening)] : [];
    predictions.last = number || predictions.last;
    predictions.ended ||= number === this.end;
    if (opening && !predictions.staged.includes(number)) predictions.staged.push(number);
    lesson.page.tour = number === this.end ? "end" : String(number || "");
    this.card.classList.remove("folded");
    for (const link of this.step ? laterLinks(this.step) : []) link.classList.remove("followed");
    this.#draw();
    showResult(this.card);
  }

  #draw() {
    const { at, predictions } = this;
    const { root } = this.lesson;
    const isHidden = [at, ...predictions.staged].some((step) => predictions.standing(step) === "open");
    root.classList.toggle("touring", at > 0);
    root.classList.toggle("no-stage", at > 0 && !this.#route.length);
    root.classList.toggle("veiled", isHidden);
    for (const view of Object.values(this.lesson.views)) veilMarks(view, isHidden);
    drawCard(this.card, at, predictions);
    if (predictions.last) predictions.save();
    root.dispatchEvent(new Event("tour-drawn"));
  }
}
