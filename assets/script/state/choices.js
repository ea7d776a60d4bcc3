// What the learner has chosen, in all views. A key is `view.name` for a view's own setting,
// `shared.name` for one that views share, and a bare name for any view that has such a setting.

/** @import { Answer, Spec, Turn, Undo, Values } from "../common/types.js" */
/** @import { State } from "./state.js" */

/** @typedef {Record<string, Spec>} Specs */
/** @typedef {{view: string, names: string[], undo: Undo}} Offer Typed settings that can be brought back. */

/** @param {Values} values @param {(key: string, value: string) => unknown} test */
export function pick(values, test) {
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => test(key, value)));
}

/** These changes, and an empty one for each setting that they clear. @param {Specs} specs @param {Values} changes */
export function withCleared(specs, changes) {
  const cleared = Object.keys(changes).flatMap((name) => specs[name]?.clears ?? []);
  return { ...Object.fromEntries(cleared.map((name) => [name, ""])), ...changes };
}

/** The choices as they were before these replacements, which are in order. @param {Values} choices @param {Undo[]} undos */
export function undone(choices, undos) {
  return pick(Object.assign({}, choices, ...[...undos].reverse()), (_key, value) => value !== null);
}

/**
 * The choices once an answer is taken in, and what it replaced.
 * @param {State} state @param {Turn} turn @param {Answer} answer @param {Specs} specs
 */
export function chosenBy(
  state,
  { cause, changes, afresh },
  { view, values, errors, adopt, postponed },
  specs,
) {
  const [choices, copies] = [{ ...state.choices }, new Set(state.copies)];
  const earlier = { ...state.start, ...choices };
  /** @type {Undo} */
  const undo = {};
  for (const [name, value] of Object.entries(values)) {
    const [own, shared] = [`${view}.${name}`, `shared.${name}`];
    if (specs[name].shared) copies.add(own);
    const isUnchanged = (earlier[shared] ?? earlier[own] ?? earlier[name] ?? value) === value;
    const isSpared = afresh && specs[name].outlivesLinks && isUnchanged && !(name in changes);
    if (isSpared || postponed?.includes(name)) continue;
    const isChosen = afresh || adopt || cause === "reset" || (name in changes && !errors[name]);
    // An address that names both was written when this view could not show the shared value.
    const isShared =
      isChosen && specs[name].shared && (afresh || cause !== "opening" || !(shared in choices));
    for (const key of [...(isChosen || own in choices ? [own] : []), ...(isShared ? [shared] : [])]) {
      const before = cause === "opening" ? null : (choices[key] ?? choices[name] ?? null);
      if (before !== value) undo[key] = before;
      choices[key] = value;
    }
    delete choices[name];
  }
  return { choices, copies: [...copies], undo };
}

/**
 * What the learner has typed, and the offer to bring it back once a link or a preset has replaced it.
 * @param {State} state @param {Turn} turn @param {Answer} answer @param {Specs} specs @param {Undo} undo
 */
export function typedBy(state, { cause, changes, afresh }, { view, values, changed, implied }, specs, undo) {
  const keyOf = (/** @type {string} */ name) => `${specs[name].shared ? "shared" : view}.${name}`;
  const names = Object.keys(values).filter((name) => specs[name].typed);
  const own =
    !afresh && ["control", "button", "back", "opening"].includes(cause) ? pick(changes, (_, t) => t) : {};
  const typed = { ...state.typed };
  for (const name of names.filter(
    (each) => each in own && changed.includes(each) && !implied?.includes(each),
  ))
    typed[keyOf(name)] = values[name];

  // A field keeps the text that another control has replaced, but a matrix cannot.
  const canLose = (/** @type {string} */ name) =>
    ["link", "button", "program"].includes(cause) || (cause === "control" && specs[name].kind === "matrix");
  const lost = names.filter(
    (name) =>
      canLose(name) && !(name in own) && typed[keyOf(name)] && typed[keyOf(name)] === undo[keyOf(name)],
  );
  const isSettled = (/** @type {string} */ name) => name in own || values[name] === typed[keyOf(name)];
  const old = state.offer?.view === view && !state.offer.names.some(isSettled) ? state.offer : null;
  if (!lost.length) return { typed, offer: old };
  // A sentence comes back alone. A view's own setting comes back with the choices that it was made for.
  const isAlone = lost.every((name) => specs[name].outlivesLinks);
  const wanted = Object.entries(undo).filter(([key]) => !isAlone || lost.includes(key.split(".")[1]));
  const all = [...new Set([...(old?.names ?? []), ...lost])];
  return { typed, offer: { view, names: all, undo: { ...Object.fromEntries(wanted), ...old?.undo } } };
}

/** What an address must hold besides the open view's own values. @param {State} state */
export function elsewhere({ choices, copies, shown: { view, values } }) {
  return pick(choices, (key, value) => {
    const [owner, name] = key.split(".");
    if (!name) return !(key in values);
    if (owner === "shared") return !(copies.includes(`${view}.${name}`) && values[name] === value);
    return owner !== view && !(copies.includes(key) && choices[`shared.${name}`] === value);
  });
}
