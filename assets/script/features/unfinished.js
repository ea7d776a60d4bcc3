// A frame may hold a placeholder for something slow. This fetches the rest, while clicks go on.

import { features } from "../state/lesson.js";

features.push((lesson) => {
  /** @type {Set<string>} */
  const unfinished = new Set();

  lesson.onShown.push(async (view, answer) => {
    if (answer.unfinished) unfinished.add(view.name);
    const { name, shown } = view;
    const isWanted = () => unfinished.has(name) && lesson.open?.shown === shown && !lesson.frozen;
    const reply = await lesson.askAside({ finish: true, view: name, values: shown ?? {} }, isWanted);
    if (!reply) return;
    view.showFrame(reply.parts ?? []);
    unfinished.delete(name);
  });
});
