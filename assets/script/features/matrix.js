// A matrix or a row as a grid of fields. Python reads what is typed or pasted, and checks its shape.
// The box holds `.cells`, and its `aria-describedby` names the place for a message.

import { find } from "../common/dom.js";
import { _ } from "../common/language.js";
/** @import { MakeControl, Turn } from "../common/types.js" */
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
  /** @type {number | undefined} Names the number that is being typed, whose first digits may have taken effect. */
  edit;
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
    this.edit = undefined;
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

  /** @param {string} text @param {Partial<Turn>} [details] */
  const send = (text, details) => {
    sent = text;
    isAnswered = false;
    onChange((transposed() ? "columns:" : "") + text.slice(0, MAX_SENT), details);
  };
  const texts = () => JSON.stringify(cells.map((row) => row.map((cell) => cell.text)));

  /** @param {Cell} cell */
  const abandon = (cell) => {
    if (cell.edit) onChange("", { edit: cell.edit, changes: {} });
    sent = "";
    cell.restore();
    message.replaceChildren();
  };
  /** The line end tells Python that 0,5 was not a link's. @param {Cell} cell @param {string} text */
  const sendWhole = (cell, text) => {
    abandon(cell);
    send(`${text}\n`);
  };
  /** @param {Cell} cell */
  const commit = (cell) => {
    if (!cell.text.trim()) abandon(cell);
    else if (/[;[\t]/.test(cell.text)) sendWhole(cell, cell.text);
    else if (cell.typed && texts() !== sent) send(texts(), { edit: cell.edit });
    cell.edit = undefined;
  };

  /** @param {Cell} cell */
  function listen(cell) {
    const { input } = cell;
    input.addEventListener("focus", () => {
      if (!cell.typed) cell.restore();
      input.select();
    });
    input.addEventListener("input", () => {
      Object.assign(cell, { typed: true, edit: cell.edit ?? 1 + Math.random() });
      if (COMPLETE.test(input.value)) send(texts(), { edit: cell.edit });
    });
    input.addEventListener("blur", () => {
      onLeaving();
      commit(cell);
      if (!cell.typed || (!sent && !input.hasAttribute("aria-invalid"))) cell.restore();
    });
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (!/[\s,;&]/.test(text.trim())) return; // one number, for this cell
      event.preventDefault();
      sendWhole(cell, text);
    });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") commit(cell);
      if (event.key === "Escape") abandon(cell);
      const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      const from = Number(cell.text.trim() && Number.isFinite(Number(cell.text)) ? cell.text : cell.exact);
      input.value = String(Number((from + direction * (event.shiftKey ? 0.1 : 1)).toFixed(12)));
      Object.assign(cell, { typed: true, edit: undefined });
      send(texts());
    });
  }

  /** @param {string[][]} rows As they are shown. @param {boolean} single It is one row or column. */
  function build(rows, single) {
    const focused = cells.flat().some((cell) => cell.focused);
    for (const cell of cells.flat()) cell.restore(); // Or the one that loses the focus would be sent.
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
      const replaced = asked || (value !== shown && (linked || isAnswered));
      const answered = texts() === sent;
      for (const [i, row] of cells.entries()) {
        for (const [j, cell] of row.entries()) {
          cell.exact = rows[i][j];
          const typing = cell.focused && !linked && (COMPLETE.test(cell.text) || !answered);
          if (!cell.typed || (replaced && !typing)) cell.restore();
          else if (replaced) cell.input.removeAttribute("aria-invalid");
        }
      }
      if (replaced) sent = "";
      isAnswered = true;
      if (!grid.querySelector("[aria-invalid]")) message.replaceChildren();
      shown = value ?? "";
    },
    showError(error) {
      if (!isAnswered) return; // The learner has typed on.
      message.replaceChildren(error.message);
      for (const cell of cells.flat()) if (cell.typed) cell.input.setAttribute("aria-invalid", "true");
    },
  };
}

controlKinds.matrix = matrix;
