// The guided lesson's buttons and links, the way into it, and its report to a learning system.

import { find, findAll, within } from "../common/dom.js";
import { _ } from "../common/language.js";
import { features } from "../state/lesson.js";
/** @import { Lesson } from "../state/lesson.js" */
import { showCase } from "../tour/card.js";
import { Gradebook } from "../tour/gradebook.js";
import { turnPage } from "../tour/pages.js";
import { Tour } from "../tour/tour.js";

/** @param {Lesson} lesson @param {Tour} tour */
function keepOffering(lesson, tour) {
  const offer = find(lesson.root, ".tour-offer");
  let begun = false;
  lesson.root.addEventListener("tour-drawn", () => {
    const { last } = tour.predictions;
    begun ||= tour.at > 0;
    showCase(offer, !last ? "new" : last < tour.end ? "left" : "done");
    // An embedded view offers nothing, unless it was a step.
    offer.hidden = tour.at > 0 || (lesson.embed && !begun);
    const link = find(offer, "[data-when=left] a");
    link.setAttribute("href", `?tour=${last}`);
    link.dataset.turn = find(link, "span").textContent = String(last);
  });
}

/** In a SCORM package. Gives the step to begin on. @param {Lesson} lesson @param {Tour} tour */
function keepReporting({ root, actions }, tour) {
  const { predictions } = tour;
  const gradebook = new Gradebook(predictions);
  const report = (/** @type {boolean | undefined} */ again = undefined) => {
    gradebook.save(again);
    const progress = predictions.count("open") ? "unfinished" : "finished";
    for (const holder of findAll(root, "[data-gradebook]")) showCase(holder, gradebook.status);
    for (const holder of findAll(root, "[data-progress]"))
      showCase(holder, gradebook.status === "sent" ? progress : "");
  };
  root.addEventListener("tour-drawn", () => report());
  addEventListener("online", () => report());
  addEventListener("pagehide", ({ persisted }) => persisted || gradebook.finish());
  actions["save-again"] = () => report(true);
  predictions.areGraded = root.classList.toggle("graded", gradebook.isRecording);
  // Only first predictions count.
  find(root, "[data-action=restart-tour]").hidden = gradebook.status !== "absent";
  return gradebook.status === "absent" ? undefined : predictions.last || 1;
}

features.push((lesson) => {
  const { root, actions } = lesson;
  if (!root.querySelector(".tour")) {
    if (lesson.page.tour) lesson.problems.push(_("This page does not hold the guided tour."));
    return lesson.setPage({ tour: "" });
  }
  const tour = new Tour(lesson, find(root, ".tour"));
  // Views may dress for its steps. Asking with :has() would restyle the page at every change.
  root.classList.toggle("built-in-tour", !("own" in tour.card.dataset));
  const isPackage = Boolean(document.querySelector("meta[name=scorm]"));
  if (isPackage) tour.card.dataset.own = "";
  root.style.setProperty("--veil-words", JSON.stringify(tour.card.dataset.veilWords));
  keepOffering(lesson, tour);
  tour.begin(isPackage ? keepReporting(lesson, tour) : undefined);
  lesson.onShown.push((_view, _answer, turn) => tour.shown(turn));
  lesson.onTravel.push(() => tour.travel());

  actions.predict = (button) => tour.inOrder(() => button.offsetParent && tour.predict(button.value));
  actions["previous-step"] = () => tour.inOrder(() => tour.turnTo(tour.at - 1));
  actions["next-step"] = () => tour.inOrder(() => tour.turnTo(tour.at + 1));
  actions["leave-tour"] = () => tour.inOrder(() => tour.leave());
  actions["restart-tour"] = () => tour.inOrder(() => tour.restart());
  actions.unfold = () => tour.unfold();
  const showExpanded = () => {
    find(root, "[data-action=all-controls]").ariaExpanded = String(root.matches(".expanded"));
  };
  root.addEventListener("tour-drawn", showExpanded);
  actions["all-controls"] = () => {
    lesson.navigation.expand(!root.matches(".expanded"));
    showExpanded();
  };

  // present.js says which way a clicker has asked to go. A view's own pages come before the steps.
  root.addEventListener("clicker", (event) => {
    const by = /** @type {CustomEvent<number>} */ (event).detail;
    if (!tour.at) return;
    event.preventDefault();
    const move = () => {
      if (tour.step?.dataset.paged && turnPage(lesson.open, by)) root.dispatchEvent(new Event("page-turned"));
      else if (tour.at) by > 0 ? tour.forward() : tour.backward();
    };
    tour.inOrder(move, Boolean(tour.step?.dataset.paged));
  });

  // These come before the page's own handling of links.
  const onClick = (/** @type {MouseEvent} */ event) => {
    const link = within(event, "a[data-turn], .tour a[data-state]:not(.introduction *)");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    tour.inOrder(() =>
      link.dataset.state === "" ? tour.follow(link) : tour.turnTo(Number(link.dataset.turn ?? tour.at)),
    );
  };
  root.addEventListener("click", onClick, { capture: true });
});
