// What the learner has chosen, in all views. A key is `view.name` for a view's own setting,
// `shared.name` for one that views share, and a bare name for any view that has such a setting.

/** @import { Answer, Asked, Spec, Values } from "./types.js" */

const KEPT_BY_LINKS = /^(shared\.)?(sentence|seed)$/; // A link to a view resets all but these.

/** @param {Values} values @param {(key: string, value: string) => unknown} test */
export function pick(values, test) {
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => test(key, value)));
}

export class Choices {
  /** @type {Set<string>} The keys that stand in for a shared one where that does not fit. */
  #copies = new Set();

  /** @param {Values} start The teacher's settings. @param {Values} made From the address. */
  constructor(start, made) {
    this.start = start;
    this.made = { ...made };
  }

  get all() {
    return { ...this.start, ...this.made };
  }

  /** The earlier values that a request begins from. @param {Asked} asked */
  before({ fresh }) {
    if (fresh === "reset") return this.start;
    return fresh ? pick(this.all, (key) => KEPT_BY_LINKS.test(key)) : this.all;
  }

  /** @param {Answer} answer @param {Asked} asked @param {Record<string, Spec>} specs */
  keep({ view, values, errors, adopt, held }, asked, specs) {
    for (const [name, value] of Object.entries(values)) {
      if (held?.includes(name)) continue;
      const own = `${view}.${name}`;
      const chosen = asked.fresh || adopt || (name in asked.changes && !errors[name]);
      if (chosen || own in this.made) this.made[own] = value;
      delete this.made[name];
      if (!specs[name].shared) continue;
      this.#copies.add(own);
      // An address that names both was written when this view could not show the shared value.
      if (chosen && !(asked.opening && `shared.${name}` in this.made)) this.made[`shared.${name}`] = value;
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
