// What a learner has predicted in a guided lesson, and the step that they were last on.

/** Stands for a prediction where the answer was shown without one. */
export const SKIPPED = "skipped";

export class Predictions {
  /** @type {Record<string, string>} The chosen answer, by step. */
  made = {};
  last = 0;

  /** @param {string} edition Of the lesson, since a site may hold several. */
  constructor(edition) {
    this.key = `ffn-tour-${edition}`;
    let kept = history.state?.[this.key];
    try {
      kept = sessionStorage.getItem(this.key) ?? kept;
    } catch {
      // A framed page may have no storage, but it has a place in the history.
    }
    const { made = {}, last = 0 } = JSON.parse(kept ?? "{}");
    Object.assign(this, { made, last });
  }

  save() {
    const kept = JSON.stringify({ made: this.made, last: this.last });
    try {
      // Browsers refuse a flood of these.
      if (history.state?.[this.key] !== kept)
        history.replaceState({ ...history.state, [this.key]: kept }, "");
      sessionStorage.setItem(this.key, kept);
    } catch {
      // They still last until the page is closed.
    }
  }
}
