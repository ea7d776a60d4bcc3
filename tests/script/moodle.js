// A stand-in for Moodle's SCORM 1.2 player and its server, after what its source does
// (mod/scorm: datamodels/scorm_12.js, request.js and lib.php). It holds one learner's attempt.

export class Moodle {
  /** "up", "503", or "down". While it is down, the player falls back to a beacon, which is lost. */
  connection = "up";
  /** Each record that the server has held, in order. */
  records = [];

  constructor(record = {}) {
    this.record = record;
  }

  get grade() {
    return [this.record["cmi.core.lesson_status"], this.record["cmi.core.score.raw"]];
  }

  /** Gives the API for one visit. A completed attempt can only be reviewed. */
  launch(button = "Enter") {
    const isCompleted = ["completed", "passed", "failed"].includes(this.grade[0]);
    const mode = button === "Preview" ? "browse" : isCompleted ? "review" : "normal";
    const values = { "cmi.core.lesson_status": "not attempted", ...this.record };
    const taken = { ...values }; // What the player takes the server to have.
    const commit = () => {
      const changed = Object.entries(values).filter(([name, value]) => taken[name] !== value);
      Object.assign(taken, values); // before it knows what comes of the request
      if (this.connection === "up") this.record = { ...this.record, ...Object.fromEntries(changed) };
      this.records.push(this.record);
      return String(this.connection !== "503");
    };
    const interactions = () => Object.keys(values).filter((name) => /interactions\.\d+\.id/.test(name));
    return {
      LMSInitialize: () => "true",
      LMSGetValue(name) {
        if (name === "cmi.interactions._count") return interactions().length;
        return name === "cmi.core.lesson_mode" ? mode : (values[name] ?? "");
      },
      LMSSetValue(name, value) {
        values[name] = name.includes(".score.") ? Number(value) : value; // So 75.0 is no change from 75.
        return "true";
      },
      LMSCommit: commit,
      LMSFinish() {
        if (values["cmi.core.lesson_status"] === "not attempted")
          values["cmi.core.lesson_status"] = "completed";
        return commit();
      },
    };
  }
}
