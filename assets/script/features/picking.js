// The bars of a picture's column are stepped through by the up and down arrows. A click or Enter
// picks one for the setting that the column's `data-picks` names, and a second one lets it go.

import { findAll, within } from "../common/dom.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  lesson.root.addEventListener("keydown", (event) => {
    const [column, bar] = [within(event, "[data-bars]"), within(event, "[role=option]")];
    if (!column || !["ArrowUp", "ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const beside = event.key === "ArrowUp" ? bar?.previousElementSibling : bar?.nextElementSibling;
    const next = bar ? beside : column.firstElementChild;
    if (event.key === "Enter") bar?.click();
    else if (next instanceof HTMLElement) next.focus();
  });
  lesson.root.addEventListener("click", (event) => {
    const [name, place] = [
      within(event, "[data-picks]")?.dataset.picks,
      within(event, "[role=option]")?.ariaLabel,
    ];
    if (!name || !place || !lesson.open?.all(`[data-setting="${name}"] [value="${place}"]`).length) return;
    lesson.inTurn(() => lesson.change({ [name]: lesson.open?.shown?.[name] === place ? "" : place }));
  });
  lesson.onShown.push((view) => {
    for (const column of view.all("[data-picks]")) {
      const picked = view.shown?.[column.dataset.picks ?? ""];
      for (const bar of findAll(column, "*")) bar.ariaSelected = String(bar.ariaLabel === picked);
    }
  });
});
