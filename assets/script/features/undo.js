// When a link or a preset takes the place of something that the learner typed, it is offered back.

import { find } from "../common/dom.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  const line = find(lesson.root, "[data-undo]");
  /** @type {unknown} */
  let dismissed;

  lesson.onShown.push((view) => {
    const { offer } = lesson.state;
    line.hidden = !offer || offer === dismissed;
    if (!offer) return;
    find(line, "b").textContent = offer.names.map((name) => view.specs[name].label).join(", ");
    // It takes a line of its own, above the stage, where it covers nothing.
    const stage = find(view.section, ".stage");
    if (stage.previousElementSibling !== line) stage.before(line);
  });
  lesson.actions["dismiss-undo"] = () => {
    dismissed = lesson.state.offer;
    line.hidden = true;
  };
  lesson.actions.undo = () => lesson.dispatch({ cause: "restore" });
});
