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
  /** Whether they count towards a grade. */
  areGraded = false;

  /**
   * @param {string} fingerprint Of the lesson, since a site may hold several.
   * @param {string[]} answers Each step's right one. It is empty for a step that only tells.
   */
  constructor(fingerprint, answers) {
    this.answers = answers;
    this.key = `ffn-tour:${fingerprint}:`;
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

  get isFinished() {
    return this.ended && !this.count("open");
  }

  /** The share of the questions that were predicted right, from 0 to 100. */
  get score() {
    return Math.round((100 * this.count("right")) / this.answers.filter(Boolean).length);
  }

  /** For a learning system: each step's right answer, whether the end was reached, and each step's prediction. */
  pack() {
    const answers = this.answers.map((answer) => answer || "-").join("");
    return [answers, Number(this.ended), ...[...this.made].map(([step, choice]) => step + choice)].join();
  }

  /**
   * Takes up what `pack` gave, if the questions still have the same right answers. Steps of text
   * may have come or gone since, so each step is found by the number of questions before it.
   * @param {string} packed @param {number} last
   */
  unpack(packed, last) {
    const [answers = "", ended, ...made] = packed.split(",").filter(Boolean);
    Object.assign(this, { made: new Map(), last: 0, ended: false });
    if (!answers || answers.replaceAll("-", "") !== this.answers.join("")) return;
    const questions = this.answers.flatMap((answer, place) => (answer ? [place + 1] : []));
    const stepNow = (/** @type {number} */ step) => {
      if (step > answers.length) return this.answers.length + 1;
      const before = answers.slice(0, step).split(/\d/);
      const [question = 0, following = this.answers.length + 1] = [0, ...questions].slice(before.length - 1);
      return Math.min(question + before[before.length - 1].length, following - 1);
    };
    this.made = new Map(made.map((each) => [stepNow(Number(each.slice(0, -1))), each.slice(-1)]));
    this.last = stepNow(last);
    this.ended = ended === "1";
  }

  save() {
    const { made, last, ended } = this;
    const kept = JSON.stringify({ made: [...made], last, ended });
    try {
      sessionStorage.setItem(this.key, kept);
    } catch {
      // A frame may have no storage, but its name outlives a reload. A course page's own name stays.
      if (!window.name || window.name.startsWith("ffn-tour:")) window.name = this.key + kept;
    }
  }
}
