// Which keys the lesson uses. The others belong to the page or the slides around it.

const TYPED_IN = "textarea, input:not([type=radio], [type=range], [type=checkbox])";

/** @param {KeyboardEvent} event */
export function isOurKey(event) {
  const { key } = event;
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (event.defaultPrevented || key === "Tab") return true;
  if (key.startsWith("Page")) return target.matches("textarea:not([readonly])"); // A clicker sends these.
  if (target.matches(`${TYPED_IN}, select`)) return true;
  if (key === " " || key === "Enter") return target.matches("a, button, summary, input");
  return /^(Arrow|Home|End)/.test(key) && target.matches("input, [tabindex='0']");
}
