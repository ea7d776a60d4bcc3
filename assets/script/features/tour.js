// The guided lesson's buttons and links.

import { find, within } from "../dom.js";
import { features } from "../lesson.js";
import { Tour } from "../tour.js";

features.push((lesson) => {
  const { root, actions } = lesson;
  if (!root.querySelector(".tour")) {
    if (lesson.page.tour) lesson.problems.push("This page does not hold the guided tour.");
    lesson.page.tour = "";
    return;
  }
  const tour = new Tour(lesson, find(root, ".tour"));
  tour.begin();
  lesson.onShown.push((view, _answer, asked) => tour.shown(view, asked));
  addEventListener("popstate", () => tour.travel());

  actions.predict = (button) => tour.predict(button.value);
  actions.unfold = () => tour.unfold();
  actions["previous-step"] = () => tour.turnTo(tour.at - 1);
  actions["next-step"] = () => tour.turnTo(tour.at + 1);
  actions["leave-tour"] = () => tour.leave();
  actions["restart-tour"] = () => tour.restart();
  actions["all-controls"] = (button) => {
    lesson.navigation.expand(!root.matches(".expanded"));
    button.ariaExpanded = String(root.matches(".expanded"));
  };
  // present.js says what a clicker has asked for.
  root.addEventListener("clicker-forward", () => tour.at && tour.forward());
  root.addEventListener("clicker-back", () => tour.at && tour.backward());

  // These come before the page's own handling of links.
  const onClick = (/** @type {MouseEvent} */ event) => {
    const link = within(event, "a[data-turn], .tour a[data-state]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.dataset.state === "") return tour.noteFollowed(link);
    event.preventDefault();
    tour.turnTo(Number(link.dataset.turn ?? tour.at));
  };
  root.addEventListener("click", onClick, { capture: true });
});
