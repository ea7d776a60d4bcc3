// The plain buttons: More, Reload, New weights and Reset.

import { features } from "../state/lesson.js";

features.push((lesson) => {
  lesson.actions.more = () => lesson.navigation.expand(!lesson.root.matches(".expanded"));
  lesson.actions.reload = () => location.reload();
  lesson.actions.reset = () => lesson.change({}, { fresh: "reset" });
  lesson.actions.shuffle = ({ value: name }) => {
    const seed = String(1 + Math.floor(Math.random() * 9999));
    lesson.change({ [name]: seed }, { linked: true, byButton: true, reveal: `[data-setting="${name}"]` });
  };
});
