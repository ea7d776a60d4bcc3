// On a page of our own, any error that nothing caught is the lesson's, and is told to the learner.

import { features } from "../state/lesson.js";

features.push((lesson) => {
  if (!lesson.boot.wholePage) return;
  // An event without an error is a warning, such as that of a ResizeObserver.
  addEventListener("error", ({ error }) => error && lesson.alerts.fault());
  addEventListener("unhandledrejection", () => lesson.alerts.fault());
});
