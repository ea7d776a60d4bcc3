// A frame may hold a stand-in for something slow. This fetches the rest, while clicks go on.

import { untilNextTry } from "../common/dom.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  /** @type {Set<string>} */
  const unfinished = new Set();
  let fetching = false;

  lesson.onShown.push(async (view, answer) => {
    if (answer.unfinished) unfinished.add(view.name);
    if (fetching) return;
    fetching = true;
    while (lesson.open && unfinished.has(lesson.open.name) && !lesson.frozen) {
      const { open } = lesson;
      const reply = await lesson.ask({ finish: true, view: open.name, values: open.shown ?? {} });
      const current = reply.values && JSON.stringify(reply.values) === JSON.stringify(open.shown);
      if (current) open.showFrame(reply.parts ?? []);
      if (current || reply.problem) unfinished.delete(open.name);
      else await untilNextTry(reply);
    }
    fetching = false;
  });
});
