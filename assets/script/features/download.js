// Downloading the live lesson as an export. It waits apart, so that the learner can go on.

import { saveFile } from "../figures/saving.js";
import { features } from "../state/lesson.js";
import { tell } from "./share.js";

features.push((lesson) => {
  /** @type {object | null} The download that is wanted. A newer one takes its place. */
  let wanted = null;

  lesson.actions["cancel-download"] = () => {
    wanted = null;
    lesson.ask({ cancel: "download" });
    lesson.alerts.progress("download");
  };
  lesson.actions.download = async (button) => {
    const { start, choices } = lesson.state;
    const request = { view: lesson.open?.name, values: { ...start, ...choices }, download: button.value };
    wanted = request;
    const onStatus = lesson.alerts.progress.bind(lesson.alerts, "download");
    const { problem, file } = (await lesson.askAside(request, () => wanted === request, onStatus)) ?? {};
    const name = `ffn-${request.download === "view" ? request.view : "lesson"}.html`;
    if (problem) lesson.alerts.notice([problem]);
    if (file) tell(button, saveFile(name, file));
  };
});
