// When a link or a preset takes the place of something that the learner typed, it is offered back.

/** @import { View } from "../drawing/view.js" */
/** @import { Undo } from "../common/types.js" */
import { find } from "../common/dom.js";
import { features } from "../state/lesson.js";

/** @param {View} view @param {string} name */
function keyOf(view, name) {
  return `${view.specs[name].shared ? "shared" : view.name}.${name}`;
}

features.push((lesson) => {
  const offer = find(lesson.root, "[data-undo]");
  /** @type {Map<string, string>} What the learner typed, or came with, by its key among the choices. */
  const typed = new Map();
  /** @type {{view: string, undo: Undo, keys: string[]} | null} */
  let lost = null;
  const withdraw = () => {
    lost = null;
    offer.hidden = true;
  };

  lesson.onShown.push((view, { values, changed }, asked, undo) => {
    const isOwn = asked.byControl || asked.byButton || asked.travelled || (asked.opening && !asked.fresh);
    /** @type {string[]} */
    const replaced = [];
    for (const [name, spec] of Object.entries(view.specs)) {
      const key = keyOf(view, name);
      if (!spec.typed) continue;
      if (isOwn && !asked.fresh && name in (asked.named ?? asked.changes)) {
        if (lost?.keys.includes(key)) withdraw();
        if (changed.includes(name) && !view.implied.includes(name)) typed.set(key, values[name]);
      } else if (typed.has(key) && typed.get(key) === undo[key] && asked.fresh !== "reset") {
        // A field keeps the text that another control has replaced. A matrix cannot.
        if (!asked.byControl || spec.kind === "matrix") replaced.push(name);
      }
    }
    if (!replaced.length) return;
    const keys = replaced.map((name) => keyOf(view, name));
    // A shared setting comes back alone. A view's own comes back with the choices that it was made for.
    const isAlone = replaced.every((name) => view.specs[name].outlivesLinks);
    const wanted = Object.entries(undo).filter(([key]) => !isAlone || replaced.includes(key.split(".")[1]));
    lost = { view: view.name, undo: Object.fromEntries(wanted), keys };
    find(offer, "b").textContent = replaced.map((name) => view.specs[name].label).join(", ");
    offer.hidden = false;
  });

  lesson.actions["dismiss-undo"] = withdraw;
  lesson.actions.undo = () =>
    lesson.requests.inTurn(() => {
      if (!lost) return;
      lesson.choices.restore(lost.undo);
      const isHere = lost.keys.every((key) => key.startsWith("shared."));
      lesson.request((isHere && lesson.open?.name) || lost.view, {}, { restoring: true });
      withdraw();
    });
});
