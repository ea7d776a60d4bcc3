// No choice is lost, and the page agrees with its address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLANK } from "../../assets/script/state/state.js";
import { Page } from "./page.js";

const hasty = (page) => Object.assign(page, { hasty: true });

test("a weight that was typed before a reload is offered back when a preset replaces it", () => {
  const pages = [new Page("view=hand").set({ w1: "7" }).reload(), new Page("view=hand&w1=7")];
  for (const page of pages) {
    page.set({ preset: "abs" });
    assert.deepEqual([page.values.w1, page.state.offer.names], ["2", ["w1"]]);
    page.reload().do({ cause: "restore" });
    assert.deepEqual([page.values, page.state.offer], [{ preset: "xor", w1: "7" }, null]);
  }
});

test("the offer goes when the text is back, when more is typed, and in a later view", () => {
  const offered = () => new Page().set({ row: "1 2" }).follow("?view=collapse");
  assert.deepEqual(offered().set({ layers: "1" }).state.offer.names, ["row"]);
  for (const page of [offered().go(-1), offered().set({ row: "3" }), offered().menu("hand")])
    assert.equal(page.state.offer, null);
  assert.equal(offered().menu("hand").go(-2).values.row, "1 2");
});

test("the offer holds all that links have replaced in its view", () => {
  const page = new Page().set({ row: "1 2" }).set({ sentence: "Mine" });
  page.follow("?view=collapse").follow("?sentence=Other").do({ cause: "restore" });
  assert.deepEqual([page.values.row, page.values.sentence], ["1 2", "Mine"]);
});

test("leaving the tour in any way gives back all that it replaced", () => {
  const ways = [(page) => page.leaveTour(), (page) => page.menu("quiz"), (page) => page.follow("?view=quiz")];
  for (const leave of [
    ...ways,
    (page) => page.go(-2),
    (page) => page.leaveTour().go(-1).reload().leaveTour(),
  ]) {
    const page = new Page("view=hand").set({ w1: "7" }).menu("collapse").set({ row: "1 2" }).step(1).step(2);
    assert.deepEqual([page.values.row, page.values.activation], ["", "none"]);
    assert.equal(leave(page).address.tour, undefined);
    assert.deepEqual([page.menu("collapse").values.row, page.values.activation], ["1 2", "gelu"]);
    assert.deepEqual(page.menu("hand").values, { preset: "xor", w1: "7" });
  }
});

test("a step that opens with the page overrules a shared choice in its address", () => {
  const page = hasty(new Page());
  page.state = { ...BLANK, choices: { "shared.activation": "relu" } };
  page.do({ cause: "opening", view: "collapse" }).step(2).follow("?layers=1", "step").settle();
  assert.equal(page.values.activation, "none");
});

test("a sentence that is typed during the tour outlives it", () => {
  const page = new Page("", { sentence: "The teacher's" }).step(2).set({ sentence: "Mine" });
  assert.equal(page.leaveTour().values.sentence, "Mine");
});

test("a link stays on the tour if its step uses that view, and the way back leads into the step", () => {
  const page = new Page().step(2).follow("?layers=1").menu("collapse");
  assert.equal(page.address.tour, "2");
  const before = page.address;
  assert.equal(page.follow("?view=tokens").address.tour, undefined);
  assert.equal(page.state.origin.view, "collapse");
  assert.deepEqual(page.do({ cause: "back" }).values, new Page().step(2).set({ layers: "1" }).values);
  assert.equal(page.address.tour, before.tour);
});

test("Back undoes links in every view, and keeps what was chosen by hand and answered since", () => {
  const page = new Page("view=hand").set({ w1: "7" }).menu("quiz").set({ q1: "a" });
  page.follow("?view=hand&preset=abs").menu("collapse").set({ row: "1 2" }).menu("quiz").set({ q2: "b" });
  assert.deepEqual(page.go(-3).values, { q1: "a", q2: "b" });
  assert.deepEqual([page.address["hand.w1"], page.address["collapse.row"]], ["7", "1 2"]);
  assert.equal(page.go(1).values.preset, "abs");
  assert.equal(page.go(-1).address["hand.w1"], "7");
});

test("a link's figure and notation join the page, and Back takes them away but keeps the language", () => {
  const page = new Page().follow("?view=tokens&notation=columns");
  assert.equal(page.address.notation, "columns");
  page
    .do({ cause: "page", page: { lang: "es" } })
    .reload()
    .go(-1);
  assert.deepEqual([page.view, page.address.lang, page.address.notation], ["collapse", "es", undefined]);
});

test("Back that was never answered is taken after a reload", () => {
  const page = new Page().set({ layers: "1" }).menu("hand");
  hasty(page).go(-1).reload().settle();
  assert.deepEqual([page.address.view, page.values.layers], ["collapse", "1"]);
});

test("a refused or abandoned number leaves the earlier one, however many digits were answered", () => {
  for (const last of [{ w1: "1500" }, {}]) {
    for (const answered of [0, 1, 2, 3]) {
      const page = hasty(new Page("view=hand&w1=5"));
      for (const [count, w1] of ["1", "15", "150"].entries()) {
        page.set({ w1 }, { edit: 1 });
        if (count < answered) page.settle();
      }
      assert.equal(page.set(last, { edit: 1 }).settle().values.w1, "5");
      assert.equal(
        page.set({ w1: "3" }, { edit: 2 }).set({ w1: "1500" }, { edit: 3 }).settle().values.w1,
        "3",
      );
    }
  }
});

test("a link holds the edits that are still on their way", () => {
  const page = hasty(new Page()).set({ sentence: "Mine" }).set({ layers: "1" });
  page.serve(() => assert.deepEqual([page.address.sentence, page.address.layers], ["Mine", "1"]));
});

test("a fast drag asks only for its last value, and Reset gives the teacher's settings", () => {
  const page = hasty(new Page("view=training", { width: "4" }));
  for (const width of ["1", "2", "3"]) page.set({ width });
  assert.deepEqual([page.settle().asked.length, page.values.width], [2, "3"]);
  assert.equal(page.do({ cause: "reset" }).settle().values.width, "4");
});

test("what an action asks for goes before later turns", () => {
  const page = hasty(new Page("view=training"));
  const action = () => page.set({ step: String(Number(page.values.step) + 1) }, { cause: "button" });
  page.set({ step: "5" }).do({ cause: "action", action }).do({ cause: "action", action }).menu("quiz");
  assert.equal(page.settle().address["training.step"], "7");
});

test("a control that is changed while its view is being left shows when that view is opened again", () => {
  const page = hasty(new Page()).menu("quiz").set({ activation: "relu" }).settle();
  assert.equal(page.view, "quiz");
  assert.equal(page.menu("tokens").settle().values.activation, "relu");
});

test("a change joins a slow request, Cancel drops it, and Back returns to one that a link replaced", () => {
  const waiting = () => {
    const page = Object.assign(new Page("view=training"), { hasty: true, slow: ["training"] });
    page.follow("?view=training&width=32").serve();
    return page;
  };
  const quick = (page) => Object.assign(page, { hasty: false, slow: [] }).settle();
  assert.deepEqual(quick(waiting().set({ step: "9" })).values, { width: "32", step: "9" });
  assert.equal(waiting().do({ cause: "cancel" }).settle().values.width, "8");
  const left = waiting().menu("quiz").settle();
  assert.equal(quick(left).go(-1).values.width, "32");
});

/** Each of these is given a number from 0 to 1, and the patient page. It gives what a learner does next. */
const MOVES = [
  (chance, { view }) => {
    const all = {
      collapse: "layers row sentence",
      hand: "preset w1",
      tokens: "activation token",
      quiz: "q1 q2",
    };
    const changes = { [oneOf(all[view].split(" "), chance)]: String(Math.floor(chance * 1300)) };
    return (page) => {
      while (page.view !== view || page.state.line.some((turn) => turn.view !== view)) page.serve();
      page.set(changes, { edit: chance });
    };
  },
  (chance) => (page) => page.menu(oneOf(["collapse", "hand", "tokens", "quiz"], chance)),
  (chance) => (page) =>
    page.follow(oneOf(["?view=hand&preset=abs", "?view=tokens&token=1", "?view=quiz"], chance)),
  (chance) => (page) => page.step(oneOf([1, 2], chance)),
  () => (page) => page.state.page.tour && page.leaveTour(),
  (chance) => (page) => page.state.place && page.go(-Math.ceil(chance * Math.min(3, page.state.place))),
  () => (page) => page.reload(),
];

function oneOf(list, chance) {
  return list[Math.floor(chance * list.length)];
}

test("a hasty learner ends where a patient one does, on 300 random walks", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  for (let walk = 0; walk < 300; walk++) {
    const [patient, quick] = [new Page(), hasty(new Page())];
    for (let step = 0; step < 16; step++) {
      const move = oneOf(MOVES, random())(random(), patient);
      move(patient);
      move(quick);
      if (quick.state.line.length && random() < 0.3) quick.serve();
    }
    assert.deepEqual(quick.settle().address, patient.address, `walk ${walk}`);
  }
});
