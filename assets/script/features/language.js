// `lang=`: a page is made in one language, so choosing another loads it anew, in the same state.

import { _ } from "../common/language.js";
import { features } from "../state/lesson.js";
import { shortened } from "../state/link.js";

features.push((lesson) => {
  const { root, page } = lesson;
  if (!lesson.boot.wholePage) return;
  document.documentElement.lang = root.lang;
  const asked = page.lang?.trim().toLowerCase();
  if (asked && asked.split(/[-_]/)[0] !== root.dataset.language?.split("-")[0]) {
    lesson.problems.push(
      _("This page is not available in the language “%(code)s”.", { code: asked.slice(0, 40) }),
    );
    page.lang = "";
  }
  root.querySelector(".languages")?.addEventListener("change", ({ target }) => {
    lesson.requests.inTurn(() => {
      page.lang = /** @type {HTMLSelectElement} */ (target).value;
      lesson.history?.reloadAt(shortened(lesson.wholeUrl()));
    });
  });
});
