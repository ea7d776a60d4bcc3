// A table of facts (`data-recall`): colours its cells from the frame's columns, and lets a click
// choose a fact. The cells are in the markup, so a frame is only numbers.

/** @import { View } from "../drawing/view.js" */
import { findAll, within } from "../common/dom.js";
import { features } from "../state/lesson.js";

/** @param {View} view @param {HTMLElement} box */
function showRecall(view, box) {
  const { value, before, said } = view.plots.sources.get("recalled") ?? {};
  const { fact, silence } = view.shown ?? {};
  for (const [place, cell] of findAll(box, "[data-fact]").entries()) {
    // Even an equal value would be styled and laid out again.
    const state = value[place] ? "recalled" : before[place] ? "lost" : "wrong";
    const [small, answer] = [cell.querySelector("small"), value[place] ? "" : String(said[place])];
    if (cell.dataset.state !== state) cell.dataset.state = state;
    if (small && small.textContent !== answer) small.textContent = answer;
    cell.classList.toggle("chosen", cell.dataset.fact === fact);
  }
  const chosen = Number(fact) - 1;
  for (const answer of findAll(box, "[data-answer]")) {
    if (answer.dataset.answer !== String(said[chosen])) delete answer.dataset.state;
    else answer.dataset.state = value[chosen] ? "recalled" : "wrong";
  }
  box.classList.toggle("silenced", silence !== "none");
}

features.push((lesson) => {
  lesson.onShown.push((view) => {
    for (const box of view.all("[data-recall]")) showRecall(view, box);
  });

  lesson.root.addEventListener("click", (event) => {
    const fact = within(event, "[data-fact]")?.dataset.fact;
    if (fact && lesson.open?.all('[data-setting="show"] [value="fact"]').length) {
      lesson.change({ fact, show: "fact" });
    }
  });
});
