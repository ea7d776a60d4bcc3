// `notation=columns`, and the button that switches it. Layouts and prose are written for rows.
// They give what differs for columns with ui/markup.py's `tex` and `either`, or with an attribute:
//   data-transposes="SOURCE"        That heatmap or table is transposed.
//   data-relabels='{"W₂ᵀ": "W₂"}'   A plot's column `name` gets these labels.
//   data-only="rows", or "columns"  The phrase is shown in that notation only.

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
