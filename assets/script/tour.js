// A guided lesson. Python has written its steps into the page, and this shows one at a time.

import { find, findAll } from "./dom.js";
/** @import { Lesson } from "./lesson.js" */
/** @import { View } from "./view.js" */
/** @import { Asked, How } from "./types.js" */
import { Link } from "./link.js";
import { Predictions, SKIPPED } from "./predictions.js";

/** Shows what is marked for this case, and hides the rest. @param {HTMLElement} holder @param {string} when */
function showCase(holder, when) {
  for (const each of findAll(holder, "[data-when]")) each.hidden = !each.dataset.when?.includes(when);
}

export class Tour {
  /** The step, from 1. The summary follows the last one, and 0 is off the path. */
  at = 0;
  /** @type {object | null} Stands for a step's state that has been asked for, until it is shown. */
  #awaited = null;
  /** @type {View | null} */
  #view = null;
  #begun = false;

  /** @param {Lesson} lesson @param {HTMLElement} card */
  constructor(lesson, card) {
    this.lesson = lesson;
    this.card = card;
    this.steps = findAll(card, "[data-step]");
    this.end = this.steps.length;
    this.predictions = new Predictions(card.dataset.edition ?? "");
  }

  /** @returns {HTMLElement | undefined} */
  get step() {
    return this.steps[this.at - 1];
  }

  /** @param {number} number @returns {"told" | "open" | "skipped" | "right" | "wrong"} */
  standing(number) {
    const right = /** @type {HTMLButtonElement?} */ (this.steps[number - 1]?.querySelector("[data-right]"));
    const made = this.predictions.made[number];
    if (!right) return "told";
    if (made === undefined) return "open";
    return made === SKIPPED ? "skipped" : made === right.value ? "right" : "wrong";
  }

  /** Takes up the step that the address names, before the page's first request. */
  begin() {
    const { lesson } = this;
    const { view, choices } = lesson.link;
    const bare = !view && !Object.keys(choices).length && !("tour" in lesson.page);
    this.#moveTo(bare && "own" in this.card.dataset ? 1 : this.#inAddress());
    const opening = this.step?.dataset.opening;
    // After a reload the state is the learner's. But a shared one may hold the answer.
    if (!opening || (this.#uses(view) && this.standing(this.at) !== "open")) return;
    const link = Link.parse(opening);
    const reveal = link.anchor && link.target;
    lesson.opening = { view: link.view, changes: link.settings, opening: true, fresh: "link", reveal };
  }

  /** Back and Forward bring their own state. */
  travel() {
    this.#awaited = null;
    this.#moveTo(this.#inAddress());
  }

  /** @param {number} number */
  turnTo(number) {
    const { lesson } = this;
    if (lesson.frozen || !this.steps[number - 1]) return;
    const again = number === this.at;
    const opening = this.steps[number - 1].dataset.opening;
    const turn = opening ? {} : null;
    this.#awaited = turn;
    this.#moveTo(number);
    // A step is a place for Back even within one view. So its request must not make another.
    lesson.keepUrl(again ? "replace" : "push");
    /** @type {How & {turn: object | null}} */
    const how = { turn, stays: true, linked: false };
    const link = opening && Link.parse(opening);
    if (link) lesson.follow(link, link.anchor ? how : { ...how, reveal: undefined });
    this.#focusTitle();
  }

  #focusTitle() {
    scrollTo(0, 0);
    this.step?.querySelector("h2")?.focus({ preventScroll: true });
    this.card.scrollIntoView({ block: "nearest" }); // The course page around a frame may have scrolled.
  }

  leave() {
    this.#awaited = null;
    this.#moveTo(0);
    this.lesson.keepUrl("push");
    this.lesson.open?.all("h2")[0].focus({ preventScroll: true });
  }

  restart() {
    this.predictions.made = {};
    this.turnTo(1);
  }

  /** The first choice stands. @param {string} choice */
  predict(choice) {
    const { step, lesson } = this;
    if (!step || this.standing(this.at) !== "open") return;
    this.predictions.made[this.at] = choice;
    this.card.classList.add("folded");
    this.#draw();
    find(step, ".result").focus({ preventScroll: true });
    this.#showResult();
    if (lesson.open) lesson.navigation.reveal(lesson.open, Link.parse(step.dataset.opening ?? "").target);
  }

  /** What a clicker's forward key does next: follow a link, reveal the answer, or turn the page. */
  forward() {
    const link = this.step?.querySelector("a.due");
    if (link instanceof HTMLElement) link.click();
    else if (this.standing(this.at) === "open") this.predict(SKIPPED);
    else this.turnTo(this.at + 1);
  }

  backward() {
    this.turnTo(this.step?.querySelector(".followed") ? this.at : this.at - 1);
  }

  /** On a phone, the question makes room for the stage once it is answered. This brings it back. */
  unfold() {
    this.card.classList.remove("folded");
    this.#focusTitle();
  }

  /** @param {HTMLElement} link One of the step's. */
  noteFollowed(link) {
    link.classList.add("followed");
    this.card.classList.toggle("folded", Boolean(link.closest(".result")));
    this.#draw();
  }

  /** @param {View} view @param {Asked & {turn?: object}} asked */
  shown(view, asked) {
    const elsewhere = view !== this.#view && !asked.turn;
    this.#view = view;
    if (this.#awaited && asked.turn !== this.#awaited && !elsewhere) return;
    this.#awaited = null;
    const left =
      this.at === this.end ? elsewhere && !asked.opening && !asked.travelled : !this.#uses(view.name);
    if (this.at && left) {
      this.#moveTo(0);
      this.lesson.keepUrl();
    }
    this.#draw();
    // Back needs an address that holds the whole state.
    if (asked.opening && this.at) this.lesson.keepUrl();
    if (asked.opening) this.#showResult();
  }

  /** @param {string | undefined} view */
  #uses(view) {
    return Boolean(view && this.step?.dataset.uses?.split(" ").includes(view));
  }

  #inAddress() {
    const given = this.lesson.page.tour?.trim().toLowerCase() ?? "";
    const number = given === "end" ? this.end : Number(given);
    if (number === 0 || (Number.isInteger(number) && number > 0 && number <= this.end)) return number;
    this.lesson.problems.push(
      `Tour cannot be “${given.slice(0, 40)}”. Use a step from 1 to ${this.end - 1}.`,
    );
    return 1;
  }

  /** @param {number} number */
  #moveTo(number) {
    const { lesson } = this;
    if (number && number !== this.at) lesson.navigation.expand(false);
    this.at = number;
    this.#begun ||= number > 0;
    this.predictions.last = number || this.predictions.last;
    lesson.page.tour = number === this.end ? "end" : String(number || "");
    this.card.classList.remove("folded");
    for (const link of findAll(this.card, ".followed")) link.classList.remove("followed");
    this.#draw();
    this.#showResult();
  }

  /** A long step scrolls within its card: to its answer, if that is out. */
  #showResult() {
    const holder = find(this.card, ".tour-steps");
    const result = this.step?.querySelector(".result:not([hidden])");
    holder.scrollTop = 0;
    if (result) holder.scrollTop = result.getBoundingClientRect().top - holder.getBoundingClientRect().top;
  }

  #draw() {
    const { card, at } = this;
    const { classList } = this.lesson.root;
    const stillVeiled = Boolean(this.#awaited) && classList.contains("veiled");
    classList.toggle("touring", at > 0);
    classList.toggle("summing-up", at === this.end);
    classList.toggle("veiled", this.standing(at) === "open" || stillVeiled);
    card.hidden = !at;
    for (const each of this.steps) each.hidden = each !== this.step;
    find(card, "[data-place]").hidden = at === this.end;
    find(card, "[data-place] span").textContent = String(at);
    find(card, "[data-action=previous-step]").toggleAttribute("disabled", at === 1);
    find(card, "[data-action=next-step]").toggleAttribute("disabled", at === this.end);
    find(card, "[data-action=all-controls]").ariaExpanded = String(classList.contains("expanded"));
    this.#drawOffer();
    if (at === this.end) this.#drawSummary(this.steps[at - 1]);
    else if (this.step) this.#drawStep(this.step);
    if (this.predictions.last) this.predictions.save();
    this.lesson.root.dispatchEvent(new Event("tour-drawn"));
  }

  #drawOffer() {
    const offer = find(this.lesson.root, ".tour-offer");
    const { last } = this.predictions;
    const unfinished = last > 0 && last < this.end;
    showCase(offer, unfinished ? "left" : last ? "done" : "new");
    // It is offered on the first screen only. An embedded view offers nothing, unless it was a step.
    const { embed, open, opening, boot } = this.lesson;
    const offered = last > 0 || (open?.name ?? opening.view) === boot.first;
    offer.hidden = this.at > 0 || !(embed ? this.#begun : offered);
    const link = find(offer, "[data-when=left] a");
    link.setAttribute("href", `?tour=${last}`);
    link.dataset.turn = find(link, "span").textContent = String(last);
  }

  /** @param {HTMLElement} step */
  #drawStep(step) {
    const standing = this.standing(this.at);
    step.dataset.standing = standing;
    showCase(step, standing);
    for (const result of findAll(step, ".result")) result.hidden = standing === "open";
    for (const button of /** @type {HTMLButtonElement[]} */ (findAll(step, ".guesses button"))) {
      button.ariaPressed = String(button.value === this.predictions.made[this.at]);
      button.disabled = standing !== "open";
    }
    const links = findAll(step, "a[data-state='']");
    const due = links.find((link) => !link.matches(".followed") && !link.closest("[hidden]"));
    for (const link of links) link.classList.toggle("due", link === due);
    if (this.#awaited) return;
    const needed = step.dataset.controls?.split(" ") ?? [];
    for (const box of this.lesson.open?.all("[data-setting], [data-transport]") ?? []) {
      box.classList.toggle("needed", needed.includes(box.dataset.setting ?? box.dataset.transport ?? ""));
    }
  }

  /** @param {HTMLElement} summary */
  #drawSummary(summary) {
    const items = findAll(summary, "[data-about]");
    for (const item of items) {
      item.dataset.standing = this.standing(Number(item.dataset.about));
      showCase(item, item.dataset.standing);
    }
    const right = items.filter((item) => item.dataset.standing === "right");
    const guessed = items.some(({ dataset }) => ["right", "wrong"].includes(dataset.standing ?? ""));
    for (const score of findAll(summary, "[data-score]")) {
      score.textContent = String(right.length);
      score.closest("p")?.toggleAttribute("hidden", !guessed);
    }
  }
}
