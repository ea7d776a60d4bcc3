// ffn-widget.js: the <ffn-widget> element. It is small, and loads the rest when that is needed.

/** @import { Guest } from "./guest.js" */
/** @import { Manifest } from "./parts.js" */
import { pause } from "../common/dom.js";
import { Parts } from "./parts.js";
import { newStyleSheet } from "./styles.js";

const NEAR = 2; // screens
const LIKELY_HEIGHT = 470; // px
const LONGEST_START = 3000; // ms. An element that is hidden or removed while it starts never finishes.
const QUIET = 2000; // ms. After this long with nothing to start, the far elements start too.

/** page/browser_check.html makes the same check. */
const isSupported = () =>
  "DecompressionStream" in window &&
  CSS.supports("selector(:has(a))") &&
  CSS.supports("color", "color-mix(in srgb, red, red)");

/** In screens. @param {HTMLElement} host */
function distanceFromScreen(host) {
  const { top, bottom } = host.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom) / innerHeight;
}

/** @param {Parts} parts */
async function openPage(parts) {
  if (!isSupported()) return; // The page says so by itself.
  const loaded = await parts.ready("pageBody");
  if (loaded) loaded.site.openPage(loaded.html);
  else document.getElementById("connecting")?.replaceChildren(parts.manifest.messages.notLoaded);
}

/** @param {Manifest} manifest */
export function define(manifest) {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const parts = new Parts(manifest, script);
  if (script.hasAttribute("data-page")) openPage(parts);
  else if (!customElements.get("ffn-widget")) defineElement(parts);
}

/** @param {Parts} parts */
function defineElement(parts) {
  const { manifest } = parts;
  const styles = isSupported() ? [newStyleSheet(manifest.style)] : [];
  /** @type {Set<FfnWidget>} Those that have not been started. */
  const waiting = new Set();
  let isStarting = false;
  let quiet = 0;

  /**
   * One at a time and the nearest first, with a pause in which those that have started can answer.
   * The far ones follow once the page is quiet, since a browser prints without waiting for anything.
   * @param {number} screens
   */
  async function startWithin(screens) {
    if (isStarting) return;
    isStarting = true;
    clearTimeout(quiet);
    for (;;) {
      const laidOut = [...waiting].filter((each) => each.clientWidth);
      const [nearest] = laidOut.sort((a, b) => distanceFromScreen(a) - distanceFromScreen(b));
      if (!nearest || distanceFromScreen(nearest) > screens) break;
      waiting.delete(nearest);
      await Promise.race([nearest.start().catch(reportError), pause(LONGEST_START)]);
      await pause(50);
    }
    isStarting = false;
    if (screens === NEAR) quiet = setTimeout(startWithin, QUIET, Infinity);
  }

  const nearing = new IntersectionObserver(
    (entries) => {
      for (const each of entries)
        if (each.isIntersecting) waiting.add(/** @type {FfnWidget} */ (each.target));
      startWithin(NEAR);
    },
    { root: document, rootMargin: `${NEAR * 100 - 1}% 0px` },
  );
  addEventListener("beforeprint", () => startWithin(Infinity));

  class FfnWidget extends HTMLElement {
    /** The elements' own BokehJS, for tests. The global name is left to the page. */
    static get Bokeh() {
      return parts.site?.library;
    }

    /** @type {Guest | null} */
    #guest = null;
    /** @type {Record<string, string>} What it showed, if it is opened anew. */
    #earlier = {};
    #room = Object.assign(document.createElement("div"), { className: "room" });
    #status = this.#room.appendChild(document.createElement("p"));

    constructor() {
      super();
      Object.assign(this.attachShadow({ mode: "open" }), { adoptedStyleSheets: styles }).append(this.#room);
      new MutationObserver((records) => {
        const names = records.map((record) => record.attributeName ?? "");
        for (const name of names) delete this.#earlier[name];
        if (names.includes("view")) this.#earlier = {};
        if (this.#guest?.follow(names) === false) this.#reopen(names);
      }).observe(this, { attributes: true });
    }

    connectedCallback() {
      if (this.#guest) return;
      this.#hold(LIKELY_HEIGHT);
      if (isSupported()) this.#awaitTurn();
      else this.#status.textContent = manifest.messages.tooOld;
    }

    #awaitTurn() {
      waiting.add(this);
      nearing.observe(this);
    }

    disconnectedCallback() {
      setTimeout(() => this.isConnected || this.#close([])); // It may only be moving.
    }

    /** @param {number} height */
    #hold(height) {
      this.#room.ariaBusy = "true";
      this.#room.style.height = `${height}px`;
      this.#status.textContent = manifest.messages.loading;
      this.#status.dataset.onPaper = manifest.messages.notPrinted;
    }

    /** @param {string[]} changed The attributes that now overrule what it showed. */
    #close(changed) {
      this.#earlier = this.#guest?.close(changed) ?? this.#earlier;
      this.#guest = null;
      nearing.unobserve(this);
      waiting.delete(this);
    }

    /** @param {string[]} changed */
    #reopen(changed) {
      this.#hold(this.#room.offsetHeight || LIKELY_HEIGHT);
      this.#close(changed);
      this.#awaitTurn();
    }

    async start() {
      const loaded = await parts.ready("elementBody");
      // It is tried again when it next nears the screen.
      if (!loaded) return this.#status.replaceChildren(manifest.messages.notLoaded);
      if (this.#guest || !this.isConnected) return;
      nearing.unobserve(this);
      const guest = loaded.site.guestFor(this);
      this.#guest = guest;
      this.#room.append(guest.holder);
      await guest.open(loaded.html, this.#earlier);
      if (guest === this.#guest) this.#reveal();
    }

    /** Its height changes this once. If it is above the screen by now, what is being read stays put. */
    #reveal() {
      const before = this.getBoundingClientRect().bottom;
      this.#room.ariaBusy = null;
      this.#room.style.height = "";
      if (before <= 0 && !CSS.supports("overflow-anchor", "auto"))
        scrollBy(0, this.getBoundingClientRect().bottom - before);
    }
  }
  customElements.define("ffn-widget", FfnWidget);
}
