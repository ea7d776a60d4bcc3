// A matrix or a row as a grid of fields. Python reads what is typed or pasted, and checks its shape.
// The box holds `.cells`, and its `aria-describedby` names the place for a message.

import { find } from "../common/dom.js";
import { _ } from "../common/language.js";
/** @import { How, MakeControl } from "../common/types.js" */
import { controlKinds } from "../controls/controls.js";
import { onLeaving } from "../controls/field.js";

const MAX_SENT = 10_000; // Above Python's limit, so that Python gives the message.
const COMPLETE = /^\s*[-−+]?(\d+\.?\d*|\.\d+)(\/[1-9]\d*)?\s*$/; // It takes effect as it is typed.

/** A number, short enough for its cell. @param {string} exact */
function brief(exact) {
  if (exact.length <= 6) return exact;
  const value = Number(exact);
  for (let under = 3; under <= 12; under++) {
    if (Math.round(value * under) / under === value) return `${Math.round(value * under)}/${under}`;
  }
  const near = Math.abs(value) < 0.1 ? Number(value.toPrecision(2)) : Number(value.toFixed(3));
  return near === value ? exact : `≈${near}`;
}

/** @template T @param {T[][]} rows */
function transpose(rows) {
  return rows[0].map((_, column) => rows.map((row) => row[column]));
}

class Cell {
  exact = ""; // what Python last said
  typed = false; // The field holds the learner's own text.
  entered = false; // That text was confirmed with Enter.
  /** @type {string | null} The number from before this edit, whose first digits may have taken effect. */
  before = null;
  input = Object.assign(document.createElement("input"), {
    autocomplete: "off",
    spellcheck: false,
    enterKeyHint: "done",
  });

  get text() {
    return this.typed ? this.input.value : this.exact;
  }

  get focused() {
    return this.input.matches(":focus");
  }

  /** Puts Python's number in the field: all of it, while it is being edited. */
  restore() {
    this.typed = false;
    this.before = null;
    const text = this.focused && !this.input.readOnly ? this.exact : brief(this.exact);
    if (this.input.value !== text) this.input.value = text;
    this.input.removeAttribute("aria-invalid");
    this.input.style.setProperty("--characters", String(brief(this.exact).length));
  }
}

/** @type {MakeControl} */
function matrix(box, onChange) {
  const grid = find(box, ".cells");
  const described = box.getAttribute("aria-describedby") ?? "";
  const message = find(box.closest("section") ?? box, `#${described}`);
  const transposed = () => Boolean(box.closest('[data-notation="columns"]'));
  /** @type {Cell[][]} As they are shown. */
  let cells = [];
  let turned = false;
  let shown = "";
  let sent = "";
  let isAnswered = true; // Python has seen the last text that was sent.
  let isTakingBack = false; // That text undoes what a refused number's first digits did.

  /** @param {string} text @param {How} [how] */
  const send = (text, how) => {
    sent = text;
    isAnswered = isTakingBack = false;
    onChange((transposed() ? "columns:" : "") + text.slice(0, MAX_SENT), how);
  };
  const texts = () => JSON.stringify(cells.map((row) => row.map((cell) => cell.text)));

  /** Of 1500, which is refused, 150 must not stay. @param {Cell[]} edited */
  const takeBack = (edited) => {
    if (isAnswered && edited.every((cell) => (cell.before ?? cell.exact) === cell.exact)) return;
    for (const cell of edited) cell.exact = cell.before ?? cell.exact;
    send(JSON.stringify(cells.map((row) => row.map((cell) => cell.exact))));
    isTakingBack = true;
  };
  /** @param {Cell} cell */
  const abandon = (cell) => {
    if (cell.typed) takeBack([cell]);
    cell.restore();
    message.replaceChildren();
  };
  /** The line end tells Python that 0,5 was not a link's. @param {Cell} cell @param {string} text */
  const sendWhole = (cell, text) => {
    abandon(cell);
    send(`${text}\n`);
  };
  /** @param {Cell} cell @param {How} [how] */
  const commit = (cell, how) => {
    if (!cell.text.trim()) abandon(cell);
    else if (/[;[\t]/.test(cell.text)) sendWhole(cell, cell.text);
    else if (cell.typed && texts() !== sent) send(texts(), how);
  };

  /** @param {Cell} cell */
  function listen(cell) {
    const { input } = cell;
    input.addEventListener("focus", () => {
      if (!cell.typed) cell.restore();
      input.select();
    });
    input.addEventListener("input", () => {
      Object.assign(cell, { typed: true, entered: false, before: cell.before ?? cell.exact });
      if (COMPLETE.test(input.value)) send(texts());
    });
    input.addEventListener("blur", () => {
      commit(cell, onLeaving());
      if (!cell.typed || (!sent && !input.hasAttribute("aria-invalid"))) cell.restore();
    });
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (!/[\s,;&]/.test(text.trim())) return; // one number, for this cell
      event.preventDefault();
      sendWhole(cell, text);
    });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") commit(Object.assign(cell, { entered: true }));
      if (event.key === "Escape") abandon(cell);
      const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      const from = Number(cell.text.trim() && Number.isFinite(Number(cell.text)) ? cell.text : cell.exact);
      input.value = String(Number((from + direction * (event.shiftKey ? 0.1 : 1)).toFixed(12)));
      Object.assign(cell, { typed: true, before: null });
      send(texts());
    });
  }

  /** @param {string[][]} rows As they are shown. @param {boolean} single It is one row or column. */
  function build(rows, single) {
    const focused = cells.flat().some((cell) => cell.focused);
    const unitsAcross = (box.dataset.units === "columns") !== transposed();
    const label = box.getAttribute("aria-label") ?? "";
    cells = rows.map((row, i) =>
      row.map((_text, j) => {
        const cell = new Cell();
        const { input } = cell;
        input.name = `${box.dataset.setting}${single ? "" : "_"}${single ? i + j + 1 : `${i + 1}_${j + 1}`}`;
        const place = single
          ? _("%(matrix)s entry %(place)s", { matrix: label, place: i + j + 1 })
          : _("%(matrix)s row %(row)s, column %(column)s", { matrix: label, row: i + 1, column: j + 1 });
        input.setAttribute("aria-label", single && label.length === 1 ? input.name : place);
        input.setAttribute("aria-describedby", described);
        if (box.dataset.units) input.dataset.unit = String((unitsAcross ? j : i) + 1);
        input.readOnly = "readonly" in box.dataset;
        if (!input.readOnly) listen(cell);
        return cell;
      }),
    );
    grid.style.setProperty("--across", String(rows[0].length));
    grid.replaceChildren(...cells.flat().map((cell) => cell.input));
    if (focused) cells[0][0].input.focus({ preventScroll: true });
  }

  return {
    // What the learner typed stays while they are typing, and while it is refused.
    show(value, { asked, linked }) {
      const given = (value ?? "").split(";").map((row) => row.split(","));
      const rows = transposed() ? transpose(given) : given;
      if (rows.length !== cells.length || rows[0].length !== cells[0].length || turned !== transposed()) {
        turned = transposed();
        build(rows, given.length === 1 && box.dataset.units !== "rows");
      }
      const replaced = (asked || value !== shown) && (linked || !isTakingBack);
      const answered = texts() === sent;
      for (const [i, row] of cells.entries()) {
        for (const [j, cell] of row.entries()) {
          cell.exact = rows[i][j];
          const typing = cell.focused && !linked && (COMPLETE.test(cell.text) || !answered);
          if (!cell.typed || (replaced && !typing)) cell.restore();
          else if (replaced) cell.input.removeAttribute("aria-invalid");
          if (replaced && cell.entered) cell.before = null;
        }
      }
      if (replaced || isTakingBack) sent = "";
      isAnswered = true;
      isTakingBack = false;
      if (!grid.querySelector("[aria-invalid]")) message.replaceChildren();
      shown = value ?? "";
    },
    showError(error) {
      if (!isAnswered) return; // The learner has typed on.
      message.replaceChildren(error.message);
      const edited = cells.flat().filter((cell) => cell.typed);
      for (const cell of edited) cell.input.setAttribute("aria-invalid", "true");
      takeBack(edited);
    },
  };
}

controlKinds.matrix = matrix;
