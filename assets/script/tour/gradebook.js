// Reports a guided lesson to a learning system, and resumes it from there, by SCORM 1.2.

/** @import { Predictions } from "./predictions.js" */
import { SKIPPED } from "./predictions.js";

/** @typedef {Record<string, (...values: string[]) => unknown>} Api */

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

/** @param {number} option From 0. */
function letter(option) {
  return "abcdefgh"[option];
}

/** As HHHH:MM:SS. @param {number} ms */
function timespan(ms) {
  const parts = [Math.min(ms / 3_600_000, 9999), (ms / 60_000) % 60, (ms / 1000) % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

export class Gradebook {
  /** @type {"absent" | "unreachable" | "looking" | "failed" | "saved"} A "looking" visit is a preview or a review. */
  status = "absent";
  #api = apiAround(window) ?? apiAround(window.opener ?? window.top?.opener);
  #completed = false;
  /** How many of the predictions the system has, and where in its list the first of them stands. */
  #reported = 0;
  #offset = 0;
  #saved = "";

  /** What the system holds takes the place of what this tab does. @param {Predictions} predictions */
  constructor(predictions) {
    this.predictions = predictions;
    if (this.#api) this.#connect();
  }

  get isRecording() {
    return this.status === "saved" || this.status === "failed";
  }

  /** A corrected lesson keeps its learners' predictions, as long as its answers are the same. */
  get #answers() {
    return this.predictions.answers.map((answer) => answer || SKIPPED).join("");
  }

  /** @param {string} name @param {string[]} values */
  #call(name, ...values) {
    try {
      return String(this.#api?.[name](...values) ?? "");
    } catch {
      return "false"; // The course's window has been closed.
    }
  }

  #connect() {
    const get = (/** @type {string} */ name) => this.#call("LMSGetValue", `cmi.${name}`);
    const began = this.#call("LMSInitialize", "") === "true";
    this.status = "unreachable";
    if (!began) return;
    const [answers, ended, ...made] = get("suspend_data").split(",");
    const isOurs = answers === this.#answers;
    Object.assign(this.predictions, {
      made: new Map(isOurs ? made.map((each) => [Number(each.slice(0, -1)), each.slice(-1)]) : []),
      last: (isOurs && Number(get("core.lesson_location"))) || 0,
      ended: isOurs && ended === "1",
    });
    this.#completed = ["completed", "passed"].includes(get("core.lesson_status"));
    // Some systems begin each visit with an empty list, and some go on with the old one.
    const listed = Number(get("interactions._count")) || 0;
    this.#reported = Math.min(listed, this.predictions.made.size);
    this.#offset = listed - this.#reported;
    this.status = ["browse", "review"].includes(get("core.lesson_mode")) ? "looking" : "saved";
    addEventListener("pagehide", ({ persisted }) => persisted || this.#finish());
  }

  /** Everything is sent each time, so one save that works makes up for any that failed. */
  save() {
    const { predictions } = this;
    const made = [...predictions.made].map(([step, choice]) => step + choice);
    const data = [this.#answers, Number(predictions.ended), ...made].join();
    if (!this.isRecording || this.#saved === `${predictions.last} ${data}`) return;
    this.#completed ||= predictions.ended && !predictions.count("open");
    const asked = predictions.answers.length - predictions.count("told");
    const raw = Math.round((100 * predictions.count("right")) / asked);
    const isSet = this.#set("cmi", {
      suspend_data: data,
      "core.lesson_location": predictions.last,
      "core.lesson_status": this.#completed ? "completed" : "incomplete",
      "core.exit": "suspend",
      ...(made.length && { "core.score.min": 0, "core.score.max": 100, "core.score.raw": raw }),
    });
    this.#reportPredictions();
    const isSaved = this.#call("LMSCommit", "") === "true" && isSet;
    this.status = isSaved ? "saved" : "failed";
    this.#saved = isSaved ? `${predictions.last} ${data}` : "";
  }

  /** A system need not keep these, so its refusal is no failure. They are offered again next time. */
  #reportPredictions() {
    const { made, answers } = this.predictions;
    for (const [step, choice] of [...made].slice(this.#reported)) {
      const isSet = this.#set(`cmi.interactions.${this.#offset + this.#reported}`, {
        id: `step-${step}`,
        type: "choice",
        "correct_responses.0.pattern": letter(Number(answers[step - 1])),
        ...(choice !== SKIPPED && { student_response: letter(Number(choice)) }),
        result: choice === answers[step - 1] ? "correct" : "wrong",
      });
      if (!isSet) return;
      this.#reported++;
    }
  }

  /** @param {string} within @param {Record<string, string | number>} values */
  #set(within, values) {
    return Object.entries(values)
      .map(([name, value]) => this.#call("LMSSetValue", `${within}.${name}`, String(value)))
      .every((answer) => answer === "true");
  }

  #finish() {
    this.save();
    if (this.isRecording) this.#set("cmi.core", { session_time: timespan(performance.now()) });
    this.#call("LMSFinish", "");
  }
}
