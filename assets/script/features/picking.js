// A click on a bar chooses its index, for the setting that the figure's `data-picks` names.

import { within } from "../common/dom.js";
import { dataPoint } from "../drawing/bokeh.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  lesson.root.addEventListener("click", (event) => {
    const name = within(event, "[data-picks]")?.dataset.picks;
    const plotView = lesson.open?.plots.view(within(event, "[data-plot]")?.dataset.plot ?? "");
    if (!name || !plotView) return;
    const index = Math.round(dataPoint(plotView, event)[0]);
    if (lesson.open?.all(`[data-setting="${name}"] [value="${index}"]`).length) {
      lesson.change({ [name]: String(index) });
    }
  });
});
