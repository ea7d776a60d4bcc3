// The way through a guided lesson. The step is the page's parameter `tour`.
//
// The card moves at once, so that Back and Reload find every move, and its requests wait in line.
// While the stage is behind the card, it stays veiled for each open step that it may still show.

/** @import { Lesson } from "../state/lesson.js" */
/** @import { Turn } from "../common/types.js" */
import { find, findAll } from "../common/dom.js";
import { _ } from "../common/language.js";
import { Link } from "../state/link.js";
import { unanswered } from "../state/state.js";
import { drawCard, laterLinks, showResult } from "./card.js";
import { pageNumber, turnPage } from "./pages.js";
import { Predictions, SKIPPED } from "./predictions.js";
import { markNeeded, showFigure, unfoldNeeded, veilMarks } from "./spotlight.js";

export class Tour {
  /** The step, from 1. The summary follows the last one, and 0 is off the tour. */
  at = 0;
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
    this.predictions = new Predictions(card.dataset.fingerprint ?? "", answers.slice(0, -1));
    const uses = this.steps.map((step) => [step.dataset.step, step.dataset.uses?.split(" ") ?? []]);
    lesson.dispatch({ cause: "steps", steps: Object.fromEntries(uses) });
  }

  /** @returns {HTMLElement | undefined} */
  get step() {
    return this.steps[this.at - 1];
  }

  get isOpen() {
    return this.predictions.standing(this.at) === "open";
  }

  /** @param {string[]} causes */
  #isWaitingFor(...causes) {
    return unanswered(this.lesson.state).some(({ cause }) => causes.includes(cause));
  }

  /** Whether the stage shows a step's state, or may yet, before its prediction is made. */
  get #isVeiled() {
    const { state } = this.lesson;
    const steps = [state.page, state.shown, ...unanswered(state)].map(({ tour }) => Number(tour));
    return steps.some((step) => this.predictions.standing(step) === "open");
  }

  /** Takes up a step, before the page's first request. @param {number} [resumed] In place of the address's. */
  begin(resumed) {
    const { opening, page, state } = this.lesson;
    const named = this.#inAddress();
    const isBare = !opening.isNamed && !Object.keys(state.choices).length && !("tour" in page);
    this.#moveTo(resumed ?? (isBare && "own" in this.card.dataset ? 1 : named));
    // After a reload the state is the learner's. But a shared one may hold the answer.
    const view = state.line.filter((turn) => turn.view).at(-1)?.view;
    if (this.at !== named || !opening.isNamed || !this.#uses(view) || this.isOpen) this.#stage(this.#route);
  }

  /**
   * Does it at once, unless it must see the stage first, or an earlier action is waiting to.
   * @param {() => unknown} action @param {boolean} needsStage
   */
  inOrder(action, needsStage = false) {
    if (!needsStage && !this.#waiting) return this.lesson.frozen || action();
    this.#waiting++;
    this.lesson.inTurn(() => {
      this.#waiting--;
      // Back has left the step that it was meant for.
      if (!this.#isWaitingFor("back") && !this.lesson.frozen) action();
    });
  }

  /** Back and Forward bring their own step, and a link may have left this one. */
  travel() {
    const number = this.#inAddress();
    if (number !== this.at || this.#isWaitingFor("back")) this.#moveTo(number);
  }

  /** @param {number} number */
  turnTo(number) {
    if (!this.steps[number - 1]) return;
    this.#moveTo(number, number === this.at ? "replace" : "push");
    this.#stage(this.#route);
    this.#focusTitle();
  }

  /** @param {HTMLElement} anchor One of the step's later links. */
  follow(anchor) {
    anchor.classList.add("followed");
    this.card.classList.toggle("folded", Boolean(anchor.closest(".result")));
    this.#route.push(Link.parse(anchor.getAttribute("href") ?? ""));
    this.lesson.setPage({}, "push");
    this.#stage(this.#route.slice(-1));
    this.#draw();
  }

  /** @param {Link[]} links */
  #stage(links) {
    for (const { view, settings } of links)
      this.lesson.dispatch({ cause: "step", view, changes: settings, afresh: Boolean(view) });
  }

  /** The learner gets back what the tour replaced. A view that could answer an open question is left too. */
  leave() {
    const { lesson } = this;
    const view = this.#isVeiled ? Object.keys(lesson.navigation.titles)[0] : "";
    this.#moveTo(0, "push");
    lesson.dispatch({ cause: "restore", view });
    lesson.inTurn(() => lesson.open?.all("h2")[0].focus({ preventScroll: true }));
  }

  /** Clears a rehearsal: the predictions, and what was answered on the pages of a view. */
  restart() {
    const { lesson } = this;
    for (const view of this.steps.flatMap((step) => step.dataset.paged ?? [])) {
      lesson.dispatch({ cause: "forget", view });
      turnPage(lesson.views[view], -pageNumber(lesson.views[view]));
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

  /** @param {Turn} turn */
  shown({ cause, view, afresh }) {
    if (this.#isWaitingFor("step", "back")) return;
    // The step's own request was cancelled before this entry was left.
    if (cause === "back" && this.#route.length && !this.#uses(view)) return this.turnTo(this.at);
    if (cause !== "control") this.#dressStage();
    this.#draw();
    if (cause === "opening") showResult(this.card);
    const link = this.#route.at(-1);
    const isOurs = cause === "step" || (cause === "opening" && afresh);
    if (isOurs && (link?.anchor || this.#route.length > 1)) this.#reveal(link?.target);
  }

  /** The tour brings a link's target into sight by itself, once it has made room for it. @param {string} [target] */
  #reveal(target) {
    const { open, navigation } = this.lesson;
    if (target && open && !this.isOpen && !this.#isWaitingFor("step", "back"))
      navigation.reveal(open, target);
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

  /** @param {string} view */
  #uses(view = "") {
    return this.lesson.state.steps[this.at]?.includes(view);
  }

  #inAddress() {
    const given = this.lesson.page.tour?.trim().toLowerCase() ?? "";
    const number = given === "end" ? this.end : Number(given);
    if (Number.isInteger(number) && number >= 0 && number <= this.end) return number;
    const values = { text: given.slice(0, 40), last: this.end - 1 };
    this.lesson.problems.push(_("Tour cannot be “%(text)s”. Use a step from 1 to %(last)s.", values));
    return 1;
  }

  /** @param {number} number @param {"push" | "replace"} how */
  #moveTo(number, how = "replace") {
    const { lesson, predictions } = this;
    if (number && number !== this.at) lesson.navigation.expand(false);
    this.at = number;
    const opening = this.step?.dataset.opening;
    this.#route = opening ? [Link.parse(opening)] : [];
    predictions.last = number || predictions.last;
    predictions.ended ||= number === this.end;
    const tour = number === this.end ? "end" : String(number || "");
    if (how === "push" || tour !== (lesson.page.tour ?? "")) lesson.setPage({ tour }, how);
    this.card.classList.remove("folded");
    for (const link of this.step ? laterLinks(this.step) : []) link.classList.remove("followed");
    this.#draw();
    showResult(this.card);
  }

  #draw() {
    const { at, predictions, lesson } = this;
    lesson.root.classList.toggle("touring", at > 0);
    lesson.root.classList.toggle("no-stage", at > 0 && !this.#route.length);
    const isVeiled = lesson.root.classList.toggle("veiled", this.#isVeiled);
    for (const view of Object.values(lesson.views)) veilMarks(view, isVeiled);
    lesson.lock(this.isOpen);
    drawCard(this.card, at, predictions);
    if (predictions.last) predictions.save();
    lesson.root.dispatchEvent(new Event("tour-drawn"));
  }
}
