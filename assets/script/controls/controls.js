// Native inputs for the settings that are chosen.

/** @import { MakeControl, Options } from "../common/types.js" */
import { element, find, findAll } from "../common/dom.js";
import { _ } from "../common/language.js";
import { field } from "./field.js";

/** @type {MakeControl} */
function radios(box, onChange, group) {
  const holder = find(box, ".options");
  box.addEventListener("change", ({ target }) => onChange(/** @type {HTMLInputElement} */ (target).value));
  // Many chips scroll inside their holder.
  const showChosen = () => {
    const chosen = holder.querySelector(":checked")?.getBoundingClientRect();
    const { left, right, top, bottom } = holder.getBoundingClientRect();
    if (!chosen) return;
    holder.scrollLeft += Math.min(chosen.left - left - 4, Math.max(0, chosen.right - right + 4));
    holder.scrollTop += Math.min(chosen.top - top - 4, Math.max(0, chosen.bottom - bottom + 4));
  };
  const scrolls = box.matches(".chips");
  if (scrolls) new ResizeObserver(showChosen).observe(holder);
  return {
    setOptions(options) {
      const drawn = options.filter(([, label]) => label);
      /** @type {HTMLLabelElement[]} */
      const labels = drawn.map(([value, label]) => {
        const input = element("input", { type: "radio", name: group, value, autocomplete: "off" });
        return element("label", {}, input, element("bdi", {}, label));
      });
      holder.replaceChildren(...labels);
    },
    show(value) {
      for (const radio of /** @type {HTMLInputElement[]} */ (findAll(box, "input"))) {
        if (scrolls && radio.value === value && !radio.checked) requestAnimationFrame(showChosen);
        radio.checked = radio.value === value;
      }
    },
  };
}

/** @type {MakeControl} */
function select(box, onChange) {
  const list = /** @type {HTMLSelectElement} */ (find(box, "select"));
  list.addEventListener("change", () => onChange(list.value));
  return {
    setOptions(options) {
      const own = element("option", { value: "", hidden: true, disabled: true }, _("your own"));
      list.replaceChildren(...options.map(([value, label]) => new Option(label, value)), own);
    },
    show(value) {
      list.value = value ?? "";
    },
  };
}

/** @type {MakeControl} */
function slider(box, onChange) {
  const input = /** @type {HTMLInputElement} */ (find(box, "input"));
  /** @type {Options} */
  let options = [];
  const chosen = () => options[Number(input.value) - Number(input.min)];
  const describe = () => {
    input.setAttribute("aria-valuetext", chosen()[1]);
    find(box, ".reading").textContent = chosen()[1];
  };
  input.addEventListener("input", () => {
    describe();
    onChange(chosen()[0]);
  });
  return {
    setOptions(given) {
      options = given;
      // Where the options count up by one, the slider's own number is the value.
      const first = Number(options[0][0]);
      const min = options.every(([value], i) => Number(value) === first + i) ? first : 0;
      Object.assign(input, { min, max: min + options.length - 1 });
    },
    show(value) {
      input.value = String(Number(input.min) + options.findIndex(([each]) => each === value));
      describe();
    },
  };
}

/** @type {MakeControl} */
function checkbox(box, onChange) {
  const input = /** @type {HTMLInputElement} */ (find(box, "input"));
  input.addEventListener("change", () => onChange(input.checked ? "1" : "0"));
  return {
    show(value) {
      input.checked = value === "1";
    },
  };
}

/**
 * What makes the control for each kind of setting. A feature may add a kind.
 * @type {Record<string, MakeControl>}
 */
export const controlKinds = {
  radio: radios,
  chips: radios,
  // A list's options stand in its layout, so that they can hold equations.
  list: (box, onChange, group) => ({ show: radios(box, onChange, group).show }),
  select,
  slider,
  switch: checkbox,
  number: field,
  text: field,
  area: field,
};
