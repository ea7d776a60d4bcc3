// What a learner has predicted in a guided lesson, and the step that they were last on.

/** Stands for a prediction where the answer was shown without one. */
export const SKIPPED = "skipped";

export class Predictions {
  /** @type {Record<string, string>} The chosen answer, by step. */
  made = {};
  last = 0;

  /** @param {string} edition Of the lesson, since a site may hold several. */
  constructor(edition) {
    this.key = `ffn-tour-${edition}:`;
    let kept = null;
    try {
      kept = sessionStorage.getItem(this.key);
    } catch {
      if (window.name.startsWith(this.key)) kept = window.name.slice(this.key.length);
    }
    const { made = {}, last = 0 } = JSON.parse(kept ?? "{}");
    Object.assign(this, { made, last });
  }

  save() {
    const kept = JSON.stringify({ made: this.made, last: this.last });
    try {
      sessionStorage.setItem(this.key, kept);
    } catch {
      // A frame may have no storage, but its name outlives a reload. A course page's own name stays.
      if (!window.name || window.name.startsWith("ffn-tour-")) window.name = this.key + kept;
    }
  }
}
