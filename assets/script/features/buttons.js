// The plain buttons: More, Cancel, Reload, New weights and Reset.

import { features } from "../state/lesson.js";

features.push((lesson) => {
  lesson.actions.more = () => lesson.navigation.expand(!lesson.root.matches(".expanded"));
  lesson.actions.reload = () => location.reload();
  lesson.actions.reset = () => lesson.change({}, "reset");
  lesson.actions.cancel = () => lesson.dispatch({ cause: "cancel" });
  lesson.actions.shuffle = ({ value: name }) => {
    const seed = String(1 + Math.floor(Math.random() * 9999));
    lesson.change({ [name]: seed }, "button", { reveal: `[data-setting="${name}"]` });
  };
});
