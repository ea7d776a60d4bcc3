// A button that is pressed many times stays under the pointer, even if what stands above it grows.
// `data-steady` is on the element around it.

import { within } from "../common/dom.js";
import { features } from "../state/lesson.js";

features.push((lesson) => {
  if (!lesson.boot.wholePage) return; // Another page's scrolling is its own.
  /** @type {{holder: HTMLElement, top: number} | null} */
  let pressed = null;
  lesson.root.addEventListener("click", (event) => {
    const holder = within(event, "button") && within(event, "[data-steady]");
    pressed = holder && { holder, top: holder.getBoundingClientRect().top };
  });
  lesson.onShown.push((_view, _answer, { cause }) => {
    // Quick presses are answered one by one, and each answer may move it.
    if (pressed && cause === "button") scrollBy(0, pressed.holder.getBoundingClientRect().top - pressed.top);
    else pressed = null;
  });
});
