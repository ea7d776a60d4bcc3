// Downloading the live lesson as an export. It waits apart, so that the learner can go on.

import { untilNextTry } from "../common/dom.js";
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
    while (wanted === request) {
      const reply = await lesson.ask(request);
      if (wanted !== request) return;
      lesson.alerts.progress("download", reply);
      if (reply.problem) return lesson.alerts.notice([reply.problem]);
      const name = `ffn-${request.download === "view" ? request.view : "lesson"}.html`;
      if (reply.file) return tell(button, saveFile(name, reply.file));
      await untilNextTry(reply);
    }
  };
});
