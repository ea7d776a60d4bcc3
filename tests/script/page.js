// A page without a browser: the state, a history, and a small lesson that answers as Python does.

import { withCleared } from "../../assets/script/state/choices.js";
import { Link } from "../../assets/script/state/link.js";
import { BLANK, next, queryOf, reopened, unanswered } from "../../assets/script/state/state.js";

const radio = (usual, more) => ({ usual, kind: "radio", clears: [], ...more });
const typed = (usual, more) => radio(usual, { kind: "text", typed: true, ...more });
const activation = radio("gelu", { shared: true });
const sentence = typed("Every effort", { shared: true, outlivesLinks: true });
const SPECS = {
  collapse: { activation, layers: radio("2"), sentence, row: typed("") },
  hand: { preset: radio("xor", { clears: ["w1"] }), w1: typed("2", { kind: "matrix" }) },
  tokens: { activation, sentence, token: radio("0") },
  training: { width: radio("8"), step: radio("0") },
  quiz: { q1: radio("", { outlivesLinks: true }), q2: radio("", { outlivesLinks: true }) },
};
const STEPS = { 1: "?view=hand&preset=unit", 2: "?view=collapse&activation=none" };

function answer({ view, changes, values: earlier, afresh }) {
  const reply = { view, values: {}, changed: [], errors: {} };
  const all = withCleared(SPECS[view], changes);
  for (const [name, { usual, shared, outlivesLinks }] of Object.entries(SPECS[view])) {
    const keys = afresh && !outlivesLinks ? [] : [shared && `shared.${name}`, `${view}.${name}`, name];
    if (all[name] > 1000) reply.errors[name] = { message: "Too large." };
    const texts = [reply.errors[name] ? undefined : all[name], ...keys.map((key) => earlier[key])];
    reply.values[name] = texts.find((text) => text !== undefined) || usual;
    if (reply.values[name] !== usual) reply.changed.push(name);
  }
  return reply;
}

function frozen(value) {
  if (value && typeof value === "object" && !Object.isFrozen(value))
    for (const inner of Object.values(Object.freeze(value))) frozen(inner);
  return value;
}

export class Page {
  /** While it is hasty, nothing is answered until `serve` or `settle` is called. */
  hasty = false;
  /** The views whose requests are told to wait. */
  slow = [];
  asked = [];
  #entries = [];

  constructor(query = "", start = {}) {
    const link = Link.parse(query);
    const steps = Object.fromEntries(Object.entries(STEPS).map(([n, to]) => [n, [Link.parse(to).view]]));
    this.state = { ...BLANK, start, steps, choices: link.choices, page: link.page };
    this.do({ cause: "opening", view: link.view || "collapse", changes: link.settings });
  }

  get view() {
    return this.state.shown.view;
  }

  get values() {
    return this.state.shown.values;
  }

  get address() {
    return Object.fromEntries(Object.entries(queryOf(this.state, true)).filter(([, text]) => text));
  }

  /** Each state is frozen all through, so any attempt to change one throws. */
  #advance(event) {
    const result = next(frozen(this.state), frozen(event));
    this.state = result.state;
    this.#entries[this.state.place] = this.state.page;
    return result;
  }

  /** Begins one turn. What `meanwhile` does happens before its reply comes. */
  serve(meanwhile = () => {}) {
    const { ask, act } = this.#advance({ cause: "ready" });
    const { hasty } = this;
    this.hasty = true;
    act?.();
    meanwhile();
    this.hasty = hasty;
    if (!ask) return;
    this.asked.push(ask);
    const reply = this.slow.includes(ask.view) ? { waiting: "Training" } : answer(ask);
    this.#advance({ cause: "reply", reply, specs: SPECS[ask.view] });
  }

  settle() {
    while (unanswered(this.state).length) this.serve();
    return this;
  }

  do(event) {
    this.#advance(event);
    return this.hasty ? this : this.settle();
  }

  set(changes, details = {}) {
    const view = details.view ?? this.view;
    return this.do({ cause: "control", view, changes: withCleared(SPECS[view], changes), ...details });
  }

  menu(view) {
    return this.do({ cause: "menu", view });
  }

  follow(address, cause = "link") {
    const { view, settings, page } = Link.parse(address);
    return this.do({ cause, view, changes: settings, afresh: Boolean(view), page });
  }

  step(number) {
    return this.do({ cause: "page", page: { tour: String(number) }, push: true }).follow(
      STEPS[number],
      "step",
    );
  }

  leaveTour() {
    return this.do({ cause: "page", page: { tour: "" }, push: true }).do({ cause: "restore" });
  }

  go(by) {
    const to = this.state.place + by;
    return this.do({ cause: "back", to, page: this.#entries[to] });
  }

  reload() {
    this.state = reopened(JSON.parse(JSON.stringify(this.state)));
    return this.hasty ? this : this.settle();
  }
}
