// Reports a guided lesson to a learning system, and resumes it from there, by SCORM 1.2.
//
// A system's "true" does not prove that its server has the values: Moodle's player also gives it
// while it is offline. So the page says that a result was sent, and never that it was recorded.

/** @import { Predictions } from "./predictions.js" */
import { SKIPPED } from "./predictions.js";

/** @typedef {Record<string, (...values: string[]) => unknown>} Api */
/** @typedef {Record<string, string>} Report Values by their names in the data model, after `cmi.`. */

const STATUS = "core.lesson_status";
const SCORE = "core.score.raw";

/** The system's object, in this window or one around it. @param {Window | null} start @returns {Api | undefined} */
function apiAround(start) {
  for (let at = start; at; at = at === at.parent ? null : at.parent) {
    try {
      const api = Reflect.get(at, "API");
      if (api?.LMSInitialize) return api;
    } catch {
      // That window belongs to another site.
    }
  }
}

/** As HHHH:MM:SS. @param {number} ms */
function timespan(ms) {
  const parts = [Math.min(ms / 3_600_000, 9999), (ms / 60_000) % 60, (ms / 1000) % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

/** Another valid value, which does the least harm if it should stay. @param {string} name @param {string} value */
function otherValue(name, value) {
  if (name === STATUS) return "incomplete";
  if (name.startsWith("core.score")) return Math.abs(Number(value) - 0.01).toFixed(2);
  if (name === "suspend_data") return `${value},`;
  if (name.endsWith("type")) return "likert";
  if (name.endsWith("result")) return "neutral";
  if (/(pattern|response)$/.test(name)) return "z";
  return name === "core.exit" ? value : `0${value}`;
}

export class Gradebook {
  /** @type {"absent" | "unreachable" | "looking" | "failed" | "sent"} A "looking" visit is a preview or a review. */
  status = "absent";
  #api;
  #predictions;
  /** @type {Report} The status and the score that the system had when this visit began. */
  #earlier = {};
  /** @type {Report} */
  #lastSent = {};
  /** How many of the predictions the system has, and where in its list the first of them stands. */
  #reported = 0;
  #offset = 0;

  /** What the system holds takes the place of what this tab does. @param {Predictions} predictions */
  constructor(predictions, api = apiAround(window) ?? apiAround(window.opener ?? window.top?.opener)) {
    this.#predictions = predictions;
    this.#api = api;
    if (api) this.status = this.#call("LMSInitialize", "") === "true" ? this.#resume() : "unreachable";
  }

  get isRecording() {
    return this.status === "sent" || this.status === "failed";
  }

  /** @param {string} name @param {string[]} values */
  #call(name, ...values) {
    try {
      return String(this.#api?.[name](...values) ?? "");
    } catch {
      return "false"; // The course's window has been closed.
    }
  }

  #resume() {
    const get = (/** @type {string} */ name) => this.#call("LMSGetValue", `cmi.${name}`);
    this.#predictions.unpack(get("suspend_data"), Number(get("core.lesson_location")) || 0);
    this.#earlier = { [STATUS]: get(STATUS), [SCORE]: get(SCORE) };
    // Some systems begin each visit with an empty list, and some go on with the old one.
    const listed = Number(get("interactions._count")) || 0;
    this.#reported = Math.min(listed, this.#predictions.made.size);
    this.#offset = listed - this.#reported;
    if (!["browse", "review"].includes(get("core.lesson_mode"))) return "sent";
    // Moodle takes a visit that ends as "not attempted" for a completed one, even in a preview.
    if (["", "not attempted"].includes(this.#earlier[STATUS])) this.#commit({ [STATUS]: "browsed" });
    return "looking";
  }

  /** A grade never falls, and a completed attempt keeps its score until a new run is finished. @returns {Report} */
  #grade() {
    const { made, isFinished, score } = this.#predictions;
    if (["completed", "passed"].includes(this.#earlier[STATUS]) && !isFinished) return {};
    const status = isFinished ? "completed" : "incomplete";
    const isBetter = made.size && (this.#earlier[SCORE] === "" || score > Number(this.#earlier[SCORE]));
    return {
      ...(![status, "passed"].includes(this.#earlier[STATUS]) && { [STATUS]: status }),
      ...(isBetter && { "core.score.min": "0", "core.score.max": "100", [SCORE]: String(score) }),
    };
  }

  /** The predictions that the system does not have yet. @returns {Report} */
  #interactions() {
    const { made, answers } = this.#predictions;
    const letter = (/** @type {string} */ option) => "abcdefgh"[Number(option)];
    const fields = [...made].slice(this.#reported).flatMap(([step, choice], place) =>
      Object.entries({
        id: `step-${step}`,
        type: "choice",
        "correct_responses.0.pattern": letter(answers[step - 1]),
        ...(choice !== SKIPPED && { student_response: letter(choice) }),
        result: choice === answers[step - 1] ? "correct" : "wrong",
      }).map(([name, value]) => [`interactions.${this.#offset + this.#reported + place}.${name}`, value]),
    );
    return Object.fromEntries(fields);
  }

  /** Sends whatever has changed. @param {boolean} again Sends it all, since some of it may have been lost. */
  save(again = this.status === "failed") {
    const predictions = this.#predictions;
    const progress = { suspend_data: predictions.pack(), "core.lesson_location": String(predictions.last) };
    /** @type {Report} */
    const report = { ...progress, "core.exit": "suspend", ...this.#grade() };
    const isNew = Object.keys(report).some((name) => report[name] !== this.#lastSent[name]);
    if (!this.isRecording || !(isNew || again)) return;
    // Moodle sends only the values that differ from those it last tried to send. So they are
    // changed and changed back after a failure, and at the end, in case one went unnoticed.
    if (again || (report[STATUS] === "completed" && this.#lastSent[STATUS] !== "completed")) {
      const others = Object.entries(this.#lastSent).map(([name, value]) => [name, otherValue(name, value)]);
      this.#commit(Object.fromEntries(others));
    }
    const withInteractions = { ...report, ...this.#interactions() };
    const isSent = this.#commit(withInteractions) && navigator.onLine;
    this.status = isSent ? "sent" : "failed";
    this.#lastSent = isSent ? report : withInteractions;
    if (isSent) this.#reported = predictions.made.size;
  }

  /** A system need not keep interactions, so refusing those is no failure. @param {Report} report */
  #commit(report) {
    const refused = Object.keys(report).filter(
      (name) => this.#call("LMSSetValue", `cmi.${name}`, report[name]) !== "true",
    );
    return this.#call("LMSCommit", "") === "true" && refused.every((name) => name.startsWith("interactions"));
  }

  finish() {
    this.save();
    if (this.isRecording) this.#call("LMSSetValue", "cmi.core.session_time", timespan(performance.now()));
    if (this.status !== "unreachable") this.#call("LMSFinish", "");
  }
}
