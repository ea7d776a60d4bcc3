// The input for a setting that is typed, pasted or uploaded.

/** @import { MakeControl, Refusal, Turn, Values } from "../common/types.js" */
import { element, find } from "../common/dom.js";
import { _ } from "../common/language.js";

const MAX_SENT = 140_000; // Above every limit that Python checks, so that Python gives the message.

/** @type {Promise<unknown> | undefined} */
let press;
/** @type {typeof press} */
let pressThatLeft;

/** @param {HTMLElement} root */
export function watchPresses(root) {
  root.addEventListener("pointerdown", () => {
    press = new Promise((resume) => {
      for (const type of ["pointerup", "pointercancel"]) {
        addEventListener(type, () => setTimeout(resume), { once: true, capture: true });
      }
      setTimeout(resume, 2000); // An open menu keeps the release to itself.
    });
  });
}

/** A field has been left. Its answer could move the very button that is being pressed. */
export function onLeaving() {
  pressThatLeft = press;
}

/** Waits for the click on that button. */
export function untilClicked() {
  return pressThatLeft;
}

/**
 * @param {NonNullable<Refusal["offer"]>} offer
 * @param {(changes: Values) => void} accept
 */
export function offerButton(offer, accept) {
  return element("button", { type: "button", onclick: () => accept(offer.changes) }, offer.button);
}

/** @type {MakeControl} */
export function field(form, onChange) {
  const input = /** @type {HTMLInputElement} */ (find(form, "input:not([type=file]), textarea"));
  const message = find(form, ".message");
  const upload = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"));
  const inSight = { reveal: `[data-setting="${form.dataset.setting}"]` };
  /** @type {string | null} */
  let shown = null;
  /** @type {string | null} */
  let sent = null;

  /** @param {Partial<Turn>} [details] */
  const send = (details) => {
    sent = input.value;
    onChange(sent.slice(0, MAX_SENT), { ...details, edit: 1 + Math.random() });
  };
  /** @param {"" | "error" | "offer" | "unused"} kind @param {(string | Node)[]} content */
  const say = (kind, ...content) => {
    input.setAttribute("aria-invalid", String(kind === "error"));
    message.className = `message ${kind}`;
    message.replaceChildren(...content);
  };

  form.addEventListener("submit", (event) => event.preventDefault());
  // Listening for the click, not the submit, also works where a sandbox forbids forms.
  find(form, "button").addEventListener("click", (event) => {
    event.preventDefault();
    send(inSight);
  });
  input.addEventListener("change", () => {
    onLeaving();
    if (input.value !== sent) send();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send(inSight);
  });
  upload?.addEventListener("change", () => {
    // Python gets the bytes, and decides what they say.
    const reader = new FileReader();
    reader.onload = () => {
      sent = input.value;
      onChange(String(reader.result), inSight);
      upload.value = "";
    };
    if (upload.files?.length) reader.readAsDataURL(upload.files[0].slice(0, MAX_SENT * 0.75));
  });

  return {
    // What the learner typed stays in the field while it is refused, and while another control
    // has taken its place. Only a link or Reset, which give a whole state, take it away.
    show(given, { asked, linked, restored }) {
      const value = given ?? "";
      const untouched = sent === null || input.value === sent || input.value === shown;
      const replaces = (asked && linked) || (value && (asked ? untouched : value !== shown));
      if (replaces) input.value = sent = value;
      if (replaces || asked) say("");
      const isSetAside = input.value.trim() && input.value === sent && input.value !== value;
      const isCancelled = restored && isSetAside && !message.matches(".error, .offer");
      if (isCancelled || (!value && input.value.trim() && (asked || shown)))
        say("unused", _("Not in use now."));
      shown = value;
    },
    showError(error, refused, accept) {
      if (error.offer) say("offer", error.message, " ", offerButton(error.offer, accept));
      else say("error", error.message);
      if (refused !== undefined && !sent) input.value = refused;
    },
  };
}
