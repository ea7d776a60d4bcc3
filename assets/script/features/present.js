// Presenting: the stage and the verdict fill the window, and a clicker's keys move on.

import { find, findAll } from "../common/dom.js";
import { features } from "../state/lesson.js";
import { pageNumber, pagesOf, turnPage } from "../tour/pages.js";
import { Projector } from "../tour/projector.js";
import { markNeeded, unfoldNeeded } from "../tour/spotlight.js";

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const TYPED_IN = "textarea, input:not([type=radio], [type=range], [type=checkbox], [readonly])";
// Any other step is text, and has the slide to itself. A question may be about what an earlier link opened.
const USES_THE_STAGE = ":has(a[data-state]:not(.introduction *)), :has(a[data-state]) ~ :has(.guesses)";

features.push((lesson) => {
  const { root, actions } = lesson;
  if (!lesson.boot.wholePage) return;
  const projector = new Projector(root);
  const isOn = () => root.matches(".present");
  const fit = () => {
    const step = root.querySelector(".tour:not([hidden]) [data-opening]:not([hidden])");
    if (step) root.classList.toggle("no-stage", isOn() && !step.matches(USES_THE_STAGE));
    if (!isOn() || !lesson.open) return;
    const { open, page } = lesson;
    turnPage(open, 0);
    const needed = open.all("[data-alone=kept], .needed").length;
    projector.fit([open.name, page.tour, pageNumber(open), needed, root.matches(".expanded")].join());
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
    if (on && lesson.open) unfoldNeeded(lesson.open);
    redraw();
  };
  /** @param {boolean} on */
  const present = (on) => {
    lesson.setPage({ present: on ? "1" : "" }, "push");
    readAddress();
    scrollTo(0, 0);
    if (on) findAll(root, ".tour article:not([hidden]) h2, .view:not([hidden]) h2")[0]?.focus();
    else find(root, "[data-action=present]").focus();
  };
  /** @param {number} by */
  const turn = (by) => lesson.inTurn(() => turnPage(lesson.open, by) && fit());
  /** @param {number} by */
  const move = (by) => {
    const isTours = !root.dispatchEvent(new CustomEvent("clicker", { detail: by, cancelable: true }));
    if (!isTours) turn(by);
  };

  readAddress();
  lesson.onTravel.push(readAddress);
  addEventListener("resize", () => isOn() && redraw());
  root.addEventListener("tour-drawn", fit);
  root.addEventListener("page-turned", fit);
  root.addEventListener("scroll", () => isOn() && projector.markMore(), { capture: true });
  root.addEventListener("load", fit, { capture: true }); // An image has its size only now.
  lesson.onShown.push((view, { changed }, { cause, reveal }) => {
    // A further topic is presented if a link leads into it, or a setting in it has been changed.
    if (!root.matches(".touring") && !(isOn() && (cause === "control" || cause === "button"))) {
      const own = changed.filter((name) => !view.implied.includes(name));
      const inFolds = own.filter((name) => view.all(`.fold [data-setting="${name}"]`).length);
      markNeeded(view, inFolds, reveal ? [reveal] : []);
      if (isOn()) unfoldNeeded(view);
    }
    fit();
  });
  actions.present = () => present(true);
  actions["stop-presenting"] = () => present(false);
  actions["turn-page"] = (button) => turn(Number(button.value));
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
    if (!by || (busy && !key.startsWith("Page"))) return;
    const paged = root.matches(".touring") || pagesOf(lesson.open).length;
    const hasScrolled = projector.scroll(by);
    if (hasScrolled || paged) event.preventDefault();
    if (!hasScrolled && paged && !event.repeat) move(by);
  });
});
