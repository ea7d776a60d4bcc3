// Play, step and rewind move a slider. The timer is the browser's, and waits for each frame.

/** @import { View } from "../drawing/view.js" */
import { find, within } from "../common/dom.js";
import { features } from "../state/lesson.js";

const BETWEEN_STEPS = 400; // ms

/** @param {View} view @param {HTMLElement} box @returns {HTMLInputElement} */
function sliderOf(view, box) {
  return find(view.section, `[data-setting="${box.dataset.transport}"] input`);
}

features.push((lesson) => {
  let pause = () => {};
  lesson.onShown.push((view, _answer, { cause }) => {
    if (cause !== "control") pause();
    for (const box of view.all("[data-transport]")) {
      const { value, max } = sliderOf(view, box);
      find(box, "[value=step]").ariaDisabled = String(value === max);
    }
  });

  lesson.root.addEventListener("click", (event) => {
    const box = within(event, "[data-transport]");
    const button = /** @type {HTMLButtonElement | null} */ (within(event, "button"));
    if (!box || !button || !lesson.open) return;
    const slider = sliderOf(lesson.open, box);
    const moveTo = (/** @type {number | string} */ position) => {
      slider.value = String(position);
      slider.dispatchEvent(new Event("input"));
    };
    const wasPlaying = "playing" in box.dataset;
    pause();
    if (button.value === "step") moveTo(slider.valueAsNumber + 1);
    if (button.value === "rewind") moveTo(slider.min);
    if (button.value !== "play" || wasPlaying) return;

    if (slider.value === slider.max) moveTo(slider.min);
    const timer = setInterval(() => {
      if (slider.value === slider.max || !box.offsetParent || lesson.frozen) pause();
      else if (!lesson.busy) moveTo(slider.valueAsNumber + 1);
    }, BETWEEN_STEPS);
    const playing = new AbortController();
    box.dataset.playing = ""; // The style sheet shows the button's other label.
    pause = () => {
      clearInterval(timer);
      playing.abort();
      delete box.dataset.playing;
    };
    // The learner takes the slider over. Our own moves do not bubble, and so are not heard here.
    for (const type of ["pointerdown", "input"]) {
      slider.parentElement?.addEventListener(type, pause, { signal: playing.signal });
    }
  });
});
