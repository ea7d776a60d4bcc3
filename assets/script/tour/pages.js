// A layout may mark a list with `data-pages`. A projector then shows one of its items at a time.

/** @import { View } from "../drawing/view.js" */

/** @param {View | null | undefined} view */
export function pagesOf(view) {
  return view?.all("[data-pages] > *") ?? [];
}

/** @param {View | null | undefined} view */
export function pageNumber(view) {
  return Math.max(
    0,
    pagesOf(view).findIndex((page) => page.matches(".current")),
  );
}

/** Says whether there was a page to turn to. @param {View | null | undefined} view @param {number} by */
export function turnPage(view, by) {
  const pages = pagesOf(view);
  const next = pages[pageNumber(view) + by];
  for (const page of next ? pages : []) page.classList.toggle("current", page === next);
  return Boolean(next);
}
