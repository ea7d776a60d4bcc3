// Light or dark: as the address says, or else as the system is set.

import { whenLaidOut } from "../common/dom.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  const chosen = lesson.pageChoice("theme", ["light", "dark"]);
  if (lesson.root.closest(".guest")) return; // An element follows the page around it: see guest.js.
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = async () => {
    const theme = chosen ?? (dark.matches ? "dark" : "light");
    lesson.root.dataset.theme = theme;
    lesson.drawPlots();
    if (!lesson.boot.wholePage) return;
    document.documentElement.style.colorScheme = theme;
    await whenLaidOut(lesson.root);
    document.documentElement.style.background = getComputedStyle(lesson.root).backgroundColor;
  };
  apply();
  dark.addEventListener("change", apply);
});
