// Making and finding elements.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * An element that our own markup is known to hold.
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {ParentNode} within
 * @param {string} selector
 * @returns {Found}
 */
export function find(within, selector) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return /** @type {Found} */ (found);
}

/**
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {ParentNode} within
 * @param {string} selector
 * @returns {Found[]}
 */
export function findAll(within, selector) {
  return /** @type {Found[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * The matching element in which an event happened, if any.
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {Event} event
 * @param {string} selector
 * @returns {Found | null}
 */
export function within(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resume) => setTimeout(resume, ms));
}

/**
 * Waits until the element has a size. In a hidden frame, Firefox does not even give it styles.
 * @param {Element} target
 */
export async function whenLaidOut(target) {
  if (target.clientWidth) return;
  await new Promise((resume) => {
    const observer = new ResizeObserver(() => target.clientWidth && resume(observer.disconnect()));
    observer.observe(target);
  });
}

export const isFramed = globalThis.top !== globalThis.self;
