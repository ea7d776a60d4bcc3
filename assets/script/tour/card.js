// A guided lesson's card. Python has written all steps into it, and this shows one at a time.

/** @import { Predictions } from "./predictions.js" */
import { find, findAll } from "../common/dom.js";

/** Shows what is marked for this case, and hides the rest. @param {HTMLElement} holder @param {string} when */
export function showCase(holder, when) {
  for (const each of findAll(holder, "[data-when]"))
    each.hidden = !each.dataset.when?.split(" ").includes(when);
}

/** The links of a step that change its state, in order. @param {HTMLElement} step */
export function laterLinks(step) {
  return findAll(step, "a[data-state='']:not(.introduction *)");
}

/** @param {HTMLElement} card @param {number} at @param {Predictions} predictions */
export function drawCard(card, at, predictions) {
  const steps = findAll(card, "[data-step]");
  const [step, isEnd] = [steps[at - 1], at === steps.length];
  card.hidden = !step;
  for (const each of steps) each.hidden = each !== step;
  find(card, "[data-place]").hidden = isEnd;
  find(card, "[data-place] span").textContent = String(at);
  find(card, "[data-action=previous-step]").toggleAttribute("disabled", at === 1);
  find(card, "[data-action=next-step]").toggleAttribute("disabled", isEnd);
  if (isEnd) drawSummary(step, predictions);
  else if (step) drawStep(step, predictions.standing(at), predictions.made.get(at));
}

/** @param {HTMLElement} step @param {string} standing @param {string} [choice] */
function drawStep(step, standing, choice) {
  step.dataset.standing = standing;
  showCase(step, standing);
  for (const result of findAll(step, ".result")) result.hidden = standing === "open";
  for (const button of /** @type {HTMLButtonElement[]} */ (findAll(step, ".guesses button"))) {
    button.ariaPressed = String(button.value === choice);
    button.disabled = standing !== "open";
  }
  const links = laterLinks(step);
  const due = links.find((link) => !link.matches(".followed") && !link.closest("[hidden]"));
  for (const link of links) link.classList.toggle("due", link === due);
}

/** @param {HTMLElement} summary @param {Predictions} predictions */
function drawSummary(summary, predictions) {
  for (const item of findAll(summary, "[data-about]")) {
    item.dataset.standing = predictions.standing(Number(item.dataset.about));
    showCase(item, item.dataset.standing);
  }
  for (const score of findAll(summary, "[data-score]")) {
    score.textContent = String(predictions.count("right"));
    score.closest("p")?.toggleAttribute("hidden", !predictions.count("right", "wrong"));
  }
}

/** A long step scrolls within its card: to its answer, if that is out. @param {HTMLElement} card */
export function showResult(card) {
  const holder = find(card, ".tour-steps");
  const result = card.querySelector("[data-step]:not([hidden]) .result:not([hidden])");
  holder.scrollTop = 0;
  if (result) holder.scrollTop = result.getBoundingClientRect().top - holder.getBoundingClientRect().top;
}
