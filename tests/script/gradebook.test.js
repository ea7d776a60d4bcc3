// A grade never falls, and what could not be sent is sent again.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Scorm12API } from "scorm-again/scorm12";
import { Gradebook } from "../../assets/script/tour/gradebook.js";
import { Predictions } from "../../assets/script/tour/predictions.js";
import { Moodle } from "./moodle.js";

const ANSWERS = ["", "1", "", "0"]; // Steps 2 and 4 ask.
const browser = { onLine: true };
Object.defineProperty(globalThis, "navigator", { value: browser });
Object.defineProperty(globalThis, "sessionStorage", { value: { getItem: () => null } });
beforeEach(() => Object.assign(browser, { onLine: true }));

/** A learner's visit. As on the page, it is saved when it opens and after each move. */
function visit(api, answers = ANSWERS) {
  const predictions = new Predictions("lesson", answers);
  const gradebook = new Gradebook(predictions, api);
  const move = (changes) => {
    Object.assign(predictions, changes);
    gradebook.save();
  };
  move({ last: predictions.last || 1 });
  return {
    predictions,
    gradebook,
    predict: (step, choice) => move({ last: step, made: predictions.made.set(step, choice) }),
    end: () => move({ last: answers.length + 1, ended: true }),
  };
}

/** Some systems let a learner go on in a completed attempt. */
function reopened(moodle) {
  const api = moodle.launch();
  return { ...api, LMSGetValue: (name) => (name.endsWith("mode") ? "normal" : api.LMSGetValue(name)) };
}

function takeAll(learner) {
  learner.predict(2, "1");
  learner.predict(4, "0");
  learner.end();
  learner.gradebook.finish();
}

test("a preview leaves the attempt open, and changes none that has begun", () => {
  const moodle = new Moodle();
  takeAll(visit(moodle.launch("Preview")));
  assert.deepEqual(moodle.record, { "cmi.core.lesson_status": "browsed" });
  visit(moodle.launch()).predict(2, "1");
  takeAll(visit(moodle.launch("Preview")));
  assert.deepEqual(moodle.grade, ["incomplete", 50]);
  takeAll(visit(moodle.launch()));
  assert.deepEqual(moodle.grade, ["completed", 100]);
});

for (const connection of ["503", "down"]) {
  for (const from of [0, 1, 2, 3]) {
    test(`all is stored after the connection was ${connection} from move ${from}`, () => {
      const [moodle, untroubled] = [new Moodle(), new Moodle()];
      takeAll(visit(untroubled.launch()));
      let learner;
      const moves = [
        () => (learner = visit(moodle.launch())),
        () => learner.predict(2, "1"),
        () => learner.predict(4, "0"),
        () => learner.end(),
      ];
      for (const [number, move] of moves.entries()) {
        if (number === from) [moodle.connection, browser.onLine] = [connection, connection !== "down"];
        move();
      }
      assert.equal(learner.gradebook.status, "failed");
      [moodle.connection, browser.onLine] = ["up", true];
      learner.gradebook.save();
      assert.equal(learner.gradebook.status, "sent");
      const essence = ({ record }) => Object.entries(record).filter(([name]) => !/exit|time/.test(name));
      assert.deepEqual(essence(moodle).sort(), essence(untroubled).sort());
    });
  }
}

test("a loss that nobody noticed is made up for at the end, or by sending again", () => {
  const moodle = new Moodle();
  const learner = visit(moodle.launch());
  moodle.connection = "down";
  learner.predict(2, "1");
  moodle.connection = "up";
  learner.predict(4, "1");
  learner.end();
  assert.deepEqual(moodle.grade, ["completed", 50]);

  const other = new Moodle();
  const unlucky = visit(other.launch());
  other.connection = "down";
  takeAll(unlucky);
  other.connection = "up";
  unlucky.gradebook.save(true);
  assert.deepEqual(other.grade, ["completed", 100]);
});

test("a step of text that comes or goes loses no prediction, and no place", () => {
  const moodle = new Moodle();
  visit(moodle.launch()).predict(2, "1");
  for (const [answers, step] of [
    [["", "", "1", "", "0"], 3],
    [["1", "0", ""], 1],
  ]) {
    const { predictions } = visit(moodle.launch(), answers);
    assert.deepEqual([[...predictions.made], predictions.last], [[[step, "1"]], step]);
    assert.deepEqual(moodle.grade, ["incomplete", 50]);
  }
});

test("a score stands while a changed lesson is taken, and only a better one replaces it", () => {
  const moodle = new Moodle();
  const first = visit(moodle.launch());
  first.predict(2, "1");
  first.predict(4, "1");
  first.end();
  const from = moodle.records.length;
  const take = (answers, choices) => {
    const learner = visit(reopened(moodle), answers);
    for (const [place, choice] of choices.entries()) learner.predict(place + 1, choice);
    for (const record of moodle.records.slice(from))
      assert.deepEqual(new Moodle(record).grade, ["completed", 50]);
    learner.end();
    return moodle.grade;
  };
  assert.deepEqual(take(["0", "0", "0", "0"], ["0", "1", "1", "1"]), ["completed", 50]);
  assert.deepEqual(take(["1", "1", "1", "1"], ["1", "1", "1", "0"]), ["completed", 75]);
});

test("an attempt that the first SCORM packages saved opens whole", () => {
  const tour = ["", ..."1220120220211"];
  const saved = {
    "cmi.suspend_data": "-1220120220211,1,42,2-,100,132",
    "cmi.core.lesson_location": "15",
    "cmi.core.lesson_status": "incomplete",
    "cmi.core.score.raw": "8",
  };
  const moodle = new Moodle(saved);
  const { predictions } = visit(moodle.launch(), tour);
  const standings = [4, 2, 10, 13, 3].map((step) => predictions.standing(step));
  assert.deepEqual(standings, ["right", "skipped", "wrong", "wrong", "open"]);
  assert.deepEqual([predictions.last, predictions.ended], [15, true]);
  assert.equal(moodle.record["cmi.suspend_data"], saved["cmi.suspend_data"]);
  assert.deepEqual(moodle.grade, ["incomplete", "8"]);
});

test("each step of an unchanged lesson is resumed", () => {
  for (const last of [1, 2, 3, 4, 5]) {
    const moodle = new Moodle({ "cmi.suspend_data": "-1-0,0", "cmi.core.lesson_location": String(last) });
    assert.equal(visit(moodle.launch()).predictions.last, last);
  }
});

test("a lesson of 100 steps keeps within the limits that scorm-again checks", () => {
  const numbers = Array.from({ length: 100 }, (_, place) => place + 1);
  const take = (record, steps) => {
    const api = new Scorm12API({ logLevel: 5 });
    api.loadFromFlattenedJSON(record);
    const learner = visit(api, Array(100).fill("1"));
    for (const step of steps) learner.predict(step, step % 4 ? "1" : "0");
    if (steps.includes(100)) learner.end();
    assert.equal(learner.gradebook.status, "sent");
    return api.getFlattenedCMI();
  };
  // Some systems do not give the interactions back.
  const half = Object.entries(take({}, numbers.slice(0, 50))).filter(([name]) => !/interactions/.test(name));
  const record = take(Object.fromEntries(half), numbers.slice(50));
  assert.deepEqual(new Moodle(record).grade, ["completed", "75"]);
  for (const step of numbers) {
    const told = ["id", "result"].map((field) => record[`cmi.interactions.${step - 1}.${field}`]);
    assert.deepEqual(told, [`step-${step}`, step % 4 ? "correct" : "wrong"]);
  }
  assert.ok(300 < record["cmi.suspend_data"].length && record["cmi.suspend_data"].length <= 4096);
});
