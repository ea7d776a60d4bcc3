// What a learner has predicted in a guided lesson, and where they are in it. It outlives a reload.

/** Stands for a prediction where the answer was shown without one. */
export const SKIPPED = "-";

/** @typedef {"told" | "open" | "skipped" | "right" | "wrong"} Standing */

export class Predictions {
  /** @type {Map<number, string>} The chosen answer by step, in the order of choosing. */
  made = new Map();
  /** The step that they were last on. */
  last = 0;
  /** Whether they have been to the summary. */
  ended = false;
  /** @type {number[]} The steps whose state may be on the stage, while a reply is late. */
  staged = [];

  /**
   * @param {string} edition Of the lesson, since a site may hold several.
   * @param {string[]} answers Each step's right one. It is empty for a step that only tells.
   */
  constructor(edition, answers) {
    this.answers = answers;
    this.key = `ffn-tour:${edition}:`;
    let kept = null;
    try {
      kept = sessionStorage.getItem(this.key);
    } catch {
      if (window.name.startsWith(this.key)) kept = window.name.slice(this.key.length);
    }
    const { made, ...place } = JSON.parse(kept ?? "{}");
    Object.assign(this, place).made = new Map(made);
  }

  /** @param {number} step @returns {Standing} */
  standing(step) {
    const [right, made] = [this.answers[step - 1], this.made.get(step)];
    if (!right) return "told";
    if (made === undefined) return "open";
    return made === SKIPPED ? "skipped" : made === right ? "right" : "wrong";
  }

  /** @param {Standing[]} standings */
  count(...standings) {
    return this.answers.filter((_, place) => standings.includes(this.standing(place + 1))).length;
  }

  save() {
    const { made, last, ended, staged } = this;
    const kept = JSON.stringify({ made: [...made], last, ended, staged });
    try {
      sessionStorage.setItem(this.key, kept);
    } catch {
      // A frame may have no storage, but its name outlives a reload. A course page's own name stays.
      if (!window.name || window.name.startsWith("ffn-tour:")) window.name = this.key + kept;
    }
  }
}
