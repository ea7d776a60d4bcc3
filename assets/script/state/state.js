// The page's state. `next(state, event)` gives the next state and what to do. It changes nothing that
// it is given and knows no browser: lesson.js does what it says, and tests/script/ runs it in Node.
//
// What a learner does joins a line of turns, which are answered one at a time, in order. So a hasty
// learner on a slow connection ends where a patient one does.

/** @import { Answer, Cause, Reply, Request, Turn, Undo, Values } from "../common/types.js" */
/** @import { Offer, Specs } from "./choices.js" */
import { chosenBy, elsewhere, pick, typedBy, undone, withCleared } from "./choices.js";

/** @typedef {{view: string, values: Values, tour: string, implied?: string[]}} Snapshot A view's settings, and the tour's step that they belong to. */
/** @typedef {typeof BLANK} State */
/** @typedef {Partial<Omit<Turn, "cause">> & {cause: Cause | "page" | "ready" | "reply" | "pushed" | "forget" | "steps", page?: Values, push?: boolean, reply?: Reply, specs?: Specs, steps?: State["steps"]}} Event */

/**
 * @typedef {object} Next
 * @property {State} state
 * @property {"push" | "replace"} [address] Write it, as a new entry of the history or in this one.
 * @property {Request} [ask] Send this, and come back with its reply.
 * @property {() => unknown} [act]
 * @property {Turn} [show] Draw the reply, which answers this turn.
 * @property {boolean} [abandon] Nobody waits for the slow request any more.
 */

export const BLANK = {
  /** The teacher's settings, and the learner's on top of them. */
  start: /** @type {Values} */ ({}),
  choices: /** @type {Values} */ ({}),
  /** A view's own keys for the settings that it shares. They serve where the shared value does not fit. */
  copies: /** @type {string[]} */ ([]),
  /** The address's parameters that are not settings. */
  page: /** @type {Values} */ ({}),
  /** The views that each step of the tour uses, by its value of `tour`. */
  steps: /** @type {Record<string, string[]>} */ ({}),
  shown: /** @type {Snapshot} */ ({ view: "", values: {}, tour: "" }),

  /** The turn that is being answered, and those that wait. */
  current: /** @type {Turn | null} */ (null),
  line: /** @type {Turn[]} */ ([]),
  /** While an action runs, this many turns were behind it. What it asks for goes before them. */
  later: 0,
  /** The choices from before the number that is being typed. */
  edit: /** @type {{id: number, choices: Values} | null} */ (null),

  /** The number of the history's current entry, and what each entry last showed. */
  place: 0,
  snapshots: /** @type {Record<number, Snapshot>} */ ({}),
  /** What each link replaced, in any view. Back undoes that, and keeps what was chosen by hand. */
  replaced: /** @type {{place: number, inTour: boolean, undo: Undo}[]} */ ([]),
  /** Where the link stood that led to the open view. */
  origin: /** @type {{view: string, place: number, page: Values} | null} */ (null),
  typed: /** @type {Values} */ ({}),
  offer: /** @type {Offer | null} */ (null),
};

/** @param {State} state @param {Event} event @returns {Next} */
export function next(state, event) {
  const { cause, page, reply = {}, specs = {} } = event;
  switch (cause) {
    case "ready":
      return state.current ? tryAgain(state, state.current) : beginTurn(state);
    case "reply":
      if (reply.waiting && !reply.view) return { state };
      return answered({ ...state, current: null }, /** @type {Turn} */ (state.current), reply, specs);
    case "pushed": // Python has set a parameter. This passes the line, which a busy kernel holds up.
      return answered(state, turnOf(state, { cause: "program" }), reply, specs);
    case "page":
      return moved(state, { ...state.page, ...page }, event.push);
    case "steps":
      return { state: { ...state, steps: event.steps ?? {} } };
    case "forget":
      return {
        state: { ...state, choices: pick(state.choices, (key) => !key.startsWith(`${event.view}.`)) },
      };
    case "link":
    case "menu":
      return follow(state, event);
    case "back":
      return goBack(state, event);
    default:
      return { state: lineUp(state, event) };
  }
}

/** @param {State} state */
export function unanswered({ current, line }) {
  return [...(current ? [current] : []), ...line];
}

/** The changes that these turns make to a view. @param {Turn[]} turns @param {string} view @returns {Values} */
export function changesTo(turns, view) {
  return Object.assign({}, ...turns.filter((turn) => turn.view === view).map((turn) => turn.changes));
}

/**
 * The parameters of a link to the open view, with the edits that are still on their way.
 * @param {State} state @param {boolean} whole It also holds the choices of the other views.
 */
export function queryOf(state, whole) {
  const { view, values, implied = [] } = state.shown;
  const started = Object.keys(state.start).map((key) => key.split(".").at(-1));
  const named = pick(values, (name) => started.includes(name) || !implied.includes(name));
  const edits = unanswered(state).filter((turn) => turn.cause === "control");
  return { view, ...named, ...changesTo(edits, view), ...state.page, ...(whole && elsewhere(state)) };
}

/** The state for a page that is loaded anew. Actions do not outlive their page. @param {State} state @returns {State} */
export function reopened(state) {
  const { view, tour } = state.shown;
  const line = unanswered(state).filter(({ cause }) => cause !== "action" && cause !== "opening");
  // After Back, what is shown belongs to the entry that was left.
  const opening = { cause: /** @type {Cause} */ ("opening"), view, changes: {}, tour, place: -1 };
  return { ...BLANK, ...state, current: null, later: 0, line: [opening, ...line] };
}

/** @param {State} state @param {Values} page @param {boolean} [push] It is a step for Back. @returns {Next} */
function moved(state, page, push) {
  if (!push) return { state: { ...state, page }, address: "replace" };
  const place = state.place + 1;
  const snapshots = { ...state.snapshots, [place]: state.shown };
  return { state: { ...state, page, place, snapshots }, address: "push" };
}

/** A link is a step for Back. It leaves the tour, unless it leads to a view that the step uses. @param {State} state @param {Event} event */
function follow(state, { page, ...event }) {
  const used = state.steps[state.page.tour] ?? [];
  const stays = event.view ? used.includes(event.view) : used.length > 0;
  const there = moved(state, { ...state.page, ...page, ...(!stays && { tour: "" }) }, true);
  return {
    ...there,
    state: lineUp(there.state, { ...event, from: { place: state.place, page: state.page } }),
  };
}

/**
 * Back and Forward name the entry that they lead to, and its address. "Back to …" names neither: it
 * leads to the link's origin, as a new step. The page stays in the language that it was loaded in.
 * @param {State} state @param {Event} event @returns {Next}
 */
function goBack(state, { page, ...event }) {
  if (page) {
    const place = event.to ?? state.place + 1; // An entry that is not ours has only its address.
    return { state: lineUp({ ...state, place, page: { ...page, lang: state.page.lang ?? "" } }, event) };
  }
  if (!state.origin) return { state };
  const { view, place: to } = state.origin;
  const there = moved(state, { ...state.origin.page, lang: state.page.lang ?? "" }, true);
  return { ...there, state: lineUp(there.state, { ...event, view, to }) };
}

/** @param {State} state @param {Event} event */
function turnOf({ place, page }, event) {
  return /** @type {Turn} */ ({ view: "", changes: {}, ...event, place, tour: page.tour ?? "" });
}

/** @param {State} state @param {Event} event @returns {State} */
function lineUp(state, event) {
  const turn = turnOf(state, event);
  const line = [...state.line];
  const end = line.length - state.later;
  const last = line[end - 1];
  const control = (/** @type {Turn} */ { cause, view, changes, edit, place }) =>
    cause === "control" && `${place} ${view} ${edit ?? Object.keys(changes)}`;
  // A tour that begins with the page is its opening, and a fast drag queues no frames.
  if (last?.cause === "opening" && turn.afresh && !state.shown.view)
    line[end - 1] = { ...turn, cause: "opening" };
  else if (last && control(turn) && control(turn) === control(last)) line[end - 1] = turn;
  else line.splice(end, 0, turn);
  return { ...state, line };
}

/** @param {State} before @returns {Next} */
function beginTurn(before) {
  const [first, ...line] = before.line;
  const state = { ...before, line, later: 0 };
  if (first.action) return { state: { ...state, later: line.length }, act: first.action };
  if (first.cause === "cancel") return { state };
  const { view, values } = state.snapshots[first.to ?? Number.NaN] ?? {
    view: first.view,
    values: first.changes,
  };
  const turn = { ...first, view: view || state.shown.view, changes: values };
  if (turn.cause === "control" && turn.view !== state.shown.view) return notedForLater(state, turn);

  // Going back undoes the later links, and leaving the tour undoes all of its own.
  const isUndone = (/** @type {State["replaced"][0]} */ { place, inTour }) =>
    place > (turn.to ?? Number.POSITIVE_INFINITY) || (inTour && !turn.tour);
  const undos = state.replaced.filter(isUndone).map(({ undo }) => undo);
  if (turn.cause === "restore" && state.offer) undos.push(state.offer.undo);
  // Each digit of a number starts from what stood before the first. So of a refused 1500, no 150 stays.
  const choices = undone(
    state.edit && state.edit.id === turn.edit ? state.edit.choices : state.choices,
    undos,
  );
  const edit = turn.edit ? { id: turn.edit, choices } : null;
  return asking(
    { ...state, choices, edit, replaced: state.replaced.filter((each) => !isUndone(each)) },
    turn,
  );
}

/** A control was changed while its view was being left. It shows when that is opened again. @param {State} state @param {Turn} turn @returns {Next} */
function notedForLater(state, { view, changes }) {
  const choices = { ...state.choices };
  for (const [name, value] of Object.entries(changes)) {
    choices[`${view}.${name}`] = value;
    if (state.copies.includes(`${view}.${name}`)) choices[`shared.${name}`] = value;
  }
  return { state: { ...state, choices }, address: "replace" };
}

/** @param {State} state @param {Turn} turn @returns {Next} */
function asking(state, turn) {
  const { cause, view, changes, afresh = false } = turn;
  const values = { ...state.start, ...(cause !== "reset" && state.choices) };
  return { state: { ...state, current: turn }, ask: { view, changes, values, afresh } };
}

/** A newer change joins a slow request, and any other request takes its place. @param {State} state @param {Turn} slow @returns {Next} */
function tryAgain(state, slow) {
  const joins = (/** @type {Turn} */ { cause, view, afresh }) =>
    !afresh &&
    (view || slow.view) === slow.view &&
    !["back", "reset", "restore", "cancel", "action"].includes(cause);
  const [first, ...line] = state.line;
  if (first && joins(first)) {
    const cause = slow.cause === "control" ? first.cause : slow.cause;
    const changes = { ...slow.changes, ...first.changes };
    return asking(
      { ...state, line },
      { ...slow, ...first, cause, changes, view: slow.view, afresh: slow.afresh },
    );
  }
  const other = state.line.find((turn) => !joins(turn) && !turn.action);
  if (!other) return asking(state, slow);
  // Back must still lead to the state that this entry was waiting for.
  const { view, tour, afresh, changes } = slow;
  const values = { ...(!afresh && view === state.shown.view && state.shown.values), ...changes };
  const snapshots = {
    ...state.snapshots,
    ...(other.cause !== "cancel" && { [slow.place]: { view, values, tour } }),
  };
  return { state: { ...state, current: null, snapshots }, abandon: true };
}

/** @param {State} state @param {Turn} asked @param {Reply} reply @param {Specs} specs @returns {Next} */
function answered(state, asked, reply, specs) {
  if (!reply.values) return { state, address: "replace" };
  const answer = /** @type {Answer} */ (reply);
  const turn = { ...asked, view: answer.view, changes: withCleared(specs, asked.changes) };
  const { cause, view, place, tour, afresh, from } = turn;
  const { undo, ...chosen } = chosenBy(state, turn, answer, specs);
  // A quiz's empty answers are left out, so that Back keeps what has been answered since.
  const values = pick(answer.values, (name, text) => text || !specs[name].outlivesLinks);
  const shown = { view, values, tour, implied: answer.implied };
  const isLink = afresh || ["link", "step", "back"].includes(cause);
  const origin = afresh && from ? { view: state.shown.view, ...from } : null;
  return {
    state: {
      ...state,
      ...chosen,
      ...typedBy(state, turn, answer, specs, undo),
      shown,
      snapshots: { ...state.snapshots, [place]: shown },
      replaced: isLink ? [...state.replaced, { place, inTour: Boolean(tour), undo }] : state.replaced,
      origin: view === state.shown.view ? state.origin : origin,
    },
    show: turn,
    // The address that a page was opened with stays as it was typed, until something changes.
    address: cause === "opening" && !tour && !state.shown.view ? undefined : "replace",
  };
}
