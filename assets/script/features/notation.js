// `notation=columns`, and the button that switches it. docs/figures.md says how a layout follows it.

import { features } from "../state/lesson.js";

features.push((lesson) => {
  const { root } = lesson;

  const apply = () => {
    const notation = lesson.pageChoice("notation", ["rows", "columns"]) ?? "rows";
    if (notation === (root.dataset.notation ?? "rows")) return;
    root.dataset.notation = notation;
    for (const view of Object.values(lesson.views)) {
      view.restoreControls();
      view.plots.update(view.plots.sources.keys());
      view.showFrame([]);
    }
  };

  apply();
  lesson.onTravel.push(apply);
  lesson.actions.notation = (button) => {
    const top = button.getBoundingClientRect().top;
    lesson.setPage({ notation: root.dataset.notation === "columns" ? "" : "columns" });
    apply();
    scrollBy(0, button.getBoundingClientRect().top - top); // The text above it may now wrap otherwise.
    root.dispatchEvent(new Event("page-changed"));
  };
});
