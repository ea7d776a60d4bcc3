// `lang=`: a page is made in one language, so choosing another loads it anew, in the same state.

import { _ } from "../common/language.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  const { root, page } = lesson;
  if (!lesson.boot.wholePage) return;
  document.documentElement.lang = root.lang;
  const asked = page.lang?.trim().toLowerCase();
  if (asked && asked.split(/[-_]/)[0] !== root.dataset.language?.split("-")[0]) {
    lesson.problems.push(
      _("This page is not available in the language “%(code)s”.", { code: asked.slice(0, 40) }),
    );
    lesson.setPage({ lang: "" });
  }
  root.querySelector(".languages")?.addEventListener("change", ({ target }) => {
    lesson.inTurn(() => {
      const lang = /** @type {HTMLSelectElement} */ (target).value;
      lesson.setPage({ lang });
      lesson.history?.flush();
      // A sandboxed frame may not have changed its address.
      if (new URLSearchParams(location.search).get("lang") === lang) location.reload();
      else location.replace(lesson.url());
    });
  });
});
