// For `ffn-widget figure`: opens one state that Python has answered, and draws a figure of it.

import { find } from "../common/dom.js";
import { Lesson } from "../state/lesson.js";
import { figuresOf } from "./figure.js";
import { figureAsSvg } from "./sheet.js";

const boot = JSON.parse(JSON.parse(find(document, "#boot").textContent));
boot.reply.parts = boot.reply.parts.map((/** @type {string} */ part) => JSON.parse(part));
const lesson = new Lesson(find(document, "#lesson"), boot, async () => ({}));

/** The view's figures, and the wanted one, or else the first, as SVG. @param {string} wanted */
async function draw(wanted) {
  await new Promise((resume) => lesson.inTurn(() => resume(null)));
  const figures = figuresOf(lesson.open);
  const figure = figures.find(({ name }) => !wanted || name === wanted);
  const svg = lesson.open && figure && (await figureAsSvg(lesson.root, lesson.open, figure));
  return { names: figures.map(({ name }) => name), svg };
}

Object.assign(globalThis, { draw });
