// Pointing at, tapping or focusing an element with `data-unit="N"` marks all of unit N's elements:
// they get the class `marked`, and their view gets `marking`.

import { within } from "../common/dom.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  /** @type {string | undefined} The last one that was tapped or focused. */
  let chosen;
  /** @type {string | undefined} */
  let pointed;
  let marking = lesson.open;

  const show = () => {
    if (!marking) return;
    const unit = pointed ?? chosen;
    const all = marking.all("[data-unit]");
    const marked = all.filter((each) => each.classList.toggle("marked", each.dataset.unit === unit));
    marking.section.classList.toggle("marking", marked.length > 0);
    marking.plots.picture?.pointAt(marked.length ? unit : undefined);
  };
  /** @param {Event} event */
  const unitOf = (event) => within(event, "[data-unit]")?.dataset.unit;

  const { root } = lesson;
  root.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch" || unitOf(event) === pointed) return;
    pointed = unitOf(event);
    show();
  });
  root.addEventListener("pointerleave", () => {
    pointed = undefined;
    show();
  });
  for (const type of ["click", "focusin"]) {
    root.addEventListener(type, (event) => {
      chosen = unitOf(event);
      pointed = undefined;
      show();
    });
  }
  lesson.onShown.push((view, _answer, { cause, afresh }) => {
    if (view !== marking || afresh || cause === "reset") {
      chosen = pointed = undefined;
      show();
    }
    marking = view;
    if (pointed ?? chosen) show();
  });
});
