// What the learner has chosen, in all views. A key is `view.name` for a view's own setting,
// `shared.name` for one that views share, and a bare name for any view that has such a setting.

/** @import { Answer, Asked, Spec, Undo, Values } from "../common/types.js" */

/** @param {Values} values @param {(key: string, value: string) => unknown} test */
export function pick(values, test) {
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => test(key, value)));
}

/** These changes, and an empty one for each setting that they clear. @param {Record<string, Spec>} specs @param {Values} changes */
export function withCleared(specs, changes) {
  const cleared = Object.keys(changes).flatMap((name) => specs[name]?.clears ?? []);
  return { ...Object.fromEntries(cleared.map((name) => [name, ""])), ...changes };
}

export class Choices {
  #copies;

  /**
   * @param {Values} start The teacher's settings. @param {Values} made From the address.
   * @param {string[]} copies The keys that stand in for a shared one where that does not fit.
   */
  constructor(start, made, copies = []) {
    this.start = start;
    this.made = { ...made };
    this.#copies = new Set(copies);
  }

  /** What must outlive a reload. */
  get kept() {
    return { choices: this.made, copies: [...this.#copies] };
  }

  get all() {
    return { ...this.start, ...this.made };
  }

  /** The earlier values that a request begins from. @param {Asked} asked */
  before({ fresh }) {
    return fresh === "reset" ? this.start : this.all;
  }

  /**
   * Takes in an answer's values.
   * @param {Answer} answer @param {Asked} asked @param {Record<string, Spec>} specs
   * @returns {Undo}
   */
  keep({ view, values, errors, adopt, held }, asked, specs) {
    /** @type {Undo} */
    const undo = {};
    const earlier = this.all;
    for (const [name, value] of Object.entries(values)) {
      if (held?.includes(name)) continue;
      const own = `${view}.${name}`;
      const chosen = asked.fresh || adopt || (name in asked.changes && !errors[name]);
      const isUnset = ![own, `shared.${name}`, name].some((key) => key in earlier);
      // A link leaves such a setting alone, so there is nothing for Back to undo.
      if (asked.fresh && specs[name].outlivesLinks && isUnset && !(name in asked.changes)) continue;
      /** @param {string} key */
      const set = (key) => {
        const before = this.made[key] ?? this.made[name];
        if (before !== value) undo[key] = before ?? null;
        this.made[key] = value;
      };
      if (chosen || own in this.made) set(own);
      if (specs[name].shared) {
        this.#copies.add(own);
        // An address that names both was written when this view could not show the shared value.
        if (chosen && !(asked.opening && `shared.${name}` in this.made)) set(`shared.${name}`);
      }
      delete this.made[name];
    }
    return undo;
  }

  /** Changes to a view that is no longer open. They show when it is. @param {Asked} asked @param {Record<string, Spec>} specs */
  note({ view, changes }, specs) {
    for (const [name, value] of Object.entries(changes)) {
      for (const owner of specs[name]?.shared ? [view, "shared"] : [view])
        this.made[`${owner}.${name}`] = value;
    }
  }

  /** @param {Undo} undo */
  restore(undo) {
    for (const [key, value] of Object.entries(undo)) {
      if (value === null) delete this.made[key];
      else this.made[key] = value;
    }
  }

  /** What an address must hold besides the open view's own values. @param {string} view @param {Values} shown */
  elsewhere(view, shown) {
    return pick(this.made, (key, value) => {
      const [owner, name] = key.split(".");
      if (owner === "shared") return !(this.#copies.has(`${view}.${name}`) && shown[name] === value);
      return owner !== view && !(this.#copies.has(key) && this.made[`shared.${name}`] === value);
    });
  }
}
