// `notation=columns`: whatever enters the page is rewritten for column vectors, before it is painted.
// docs/figures.md lists the attributes by which a layout steers this.

import { turnEquation, turnShape, turnText } from "../columns.js";
import { features } from "../lesson.js";

// Code, and what a learner, a teacher or a model wrote.
const AS_WRITTEN = `[data-as-written], [data-own], pre, code, textarea, option, .contexts, .message, .alerts,
  bdi:not(.questions *)`;

/** @type {WeakMap<Node, () => void>} What puts each turned node back. */
const undoings = new WeakMap();

/** @param {Text} node */
function turnTextNode(node) {
  const { data, nextSibling: next } = node;
  const beforeMatrix = Boolean(next?.textContent?.startsWith("W"));
  const turned = node.parentElement?.matches("[data-shape]") ? turnShape(data) : turnText(data, beforeMatrix);
  if (turned === data) return;
  node.data = turned;
  undoings.set(node, () => Object.assign(node, { data }));
}

/** @param {Element} equation */
function reorder(equation) {
  const before = [...equation.children];
  equation.replaceChildren(...turnEquation(before));
  undoings.set(equation, () => equation.replaceChildren(...before));
}

/** @param {Node} node */
function turn(node) {
  if (undoings.has(node) && !(node instanceof Element && node.hasAttribute("aria-label"))) return;
  if (node instanceof Text) return turnTextNode(node);
  if (!(node instanceof Element) || node.matches(AS_WRITTEN)) return;
  if (node.matches("math > mrow")) return reorder(node);
  const label = node.getAttribute("aria-label");
  if (label && !undoings.has(node)) {
    node.setAttribute("aria-label", turnText(label));
    undoings.set(node, () => node.setAttribute("aria-label", label));
  }
  for (const child of node.childNodes) turn(child);
}

/** @param {Node} node */
function turnBack(node) {
  undoings.get(node)?.();
  undoings.delete(node);
  for (const child of node.childNodes) turnBack(child);
}

features.push((lesson) => {
  const { root } = lesson;
  const observer = new MutationObserver((records) => {
    for (const node of records.flatMap((record) => [...record.addedNodes])) {
      if (node.parentElement?.closest(AS_WRITTEN) === null) turn(node);
    }
    observer.takeRecords();
  });

  const apply = () => {
    const notation = lesson.pageChoice("notation", ["rows", "columns"]) ?? "rows";
    if (notation === (root.dataset.notation ?? "rows")) return;
    root.dataset.notation = notation;
    observer.disconnect();
    if (notation === "rows") turnBack(root);
    else {
      turn(root);
      observer.observe(root, { childList: true, subtree: true });
    }
    for (const view of Object.values(lesson.views)) {
      view.restoreControls();
      view.plots.update(view.plots.sources.keys());
      view.showFrame([]);
    }
  };

  apply();
  if (lesson.history) addEventListener("popstate", apply);
  lesson.actions.notation = (button) => {
    const top = button.getBoundingClientRect().top;
    lesson.page.notation = root.dataset.notation === "columns" ? "" : "columns";
    apply();
    lesson.keepUrl();
    scrollBy(0, button.getBoundingClientRect().top - top); // The text above it may now wrap otherwise.
    root.dispatchEvent(new Event("page-changed"));
  };
});
