// Presenting: the stage and the verdict fill the window, and a clicker's keys move on.

/** @import { Lesson } from "../lesson.js" */
import { find, findAll } from "../dom.js";
import { features } from "../lesson.js";
import { Projector } from "../projector.js";

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const TYPED_IN = "textarea, input:not([type=radio], [type=range], [type=checkbox], [readonly])";

/**
 * A screen holds one of the quiz's questions. Says whether there was one to turn to.
 * @param {Lesson} lesson @param {number} by
 */
function turnQuestion(lesson, by) {
  const questions = lesson.open?.all(".questions > li") ?? [];
  const place = questions.findIndex((each) => each.matches(".current"));
  const next = questions[Math.max(place, 0) + by];
  if (!next) return false;
  for (const each of questions) each.classList.toggle("current", each === next);
  next.setAttribute("value", String(questions.indexOf(next) + 1));
  return true;
}

features.push((lesson) => {
  const { root, actions } = lesson;
  if (!lesson.boot.wholePage) return;
  const projector = new Projector(root);
  const isOn = () => root.matches(".present");
  const fit = () => {
    if (!isOn() || !lesson.open) return;
    turnQuestion(lesson, 0);
    const question = findAll(root, ".questions > .current")[0]?.getAttribute("value");
    projector.fit([lesson.open.name, lesson.page.tour, question, root.matches(".expanded")].join());
  };
  const redraw = () => {
    if (isOn()) projector.sizeLabels();
    else projector.release();
    fit();
    return lesson.drawPlots();
  };
  const readAddress = () => {
    const on = ["1", "true"].includes(lesson.pageChoice("present", ["1", "0", "true", "false"]) ?? "");
    if (on === isOn()) return;
    root.classList.toggle("present", on);
    redraw();
  };
  /** @param {boolean} on */
  const present = (on) => {
    lesson.page.present = on ? "1" : "";
    readAddress();
    lesson.keepUrl("push");
    scrollTo(0, 0);
    if (on) findAll(root, ".tour article:not([hidden]) h2, .view:not([hidden]) h2")[0]?.focus();
    else find(root, "[data-action=present]").focus();
  };
  /** @param {number} by */
  const move = (by) => {
    if (turnQuestion(lesson, by)) fit();
    else root.dispatchEvent(new Event(by > 0 ? "clicker-forward" : "clicker-back"));
  };

  readAddress();
  addEventListener("popstate", readAddress);
  addEventListener("resize", () => isOn() && redraw());
  root.addEventListener("tour-drawn", fit);
  lesson.onShown.push(fit);
  actions.present = () => present(true);
  actions["stop-presenting"] = () => present(false);
  actions.question = (button) => turnQuestion(lesson, Number(button.value)) && fit();
  actions["full-screen"] = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  find(root, "[data-action=full-screen]").hidden = !document.fullscreenEnabled;

  // A control keeps the arrow keys if the keyboard went to it, but not after a click.
  let tabbed = false;
  addEventListener("pointerdown", () => {
    tabbed = false;
  });
  addEventListener("keydown", (event) => {
    const { key } = event;
    tabbed ||= key === "Tab";
    if (!isOn() || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    const busy =
      target.matches(TYPED_IN) ||
      (tabbed && target.matches(key === " " ? "input, select, button" : "input, select"));
    if (key === "Escape" && !target.matches(TYPED_IN)) return present(false);
    const by = FORWARD.includes(key) ? 1 : BACK.includes(key) ? -1 : 0;
    const paged = root.matches(".touring") || lesson.open?.all(".questions").length;
    if (!by || !paged || (busy && !key.startsWith("Page"))) return;
    event.preventDefault();
    if (!event.repeat) move(by);
  });
});
