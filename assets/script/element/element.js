// ffn-widget.js: the <ffn-widget> element. It is small, and loads the rest when that is needed.

/** @import { Guest } from "./guest.js" */
/** @import { Manifest } from "./parts.js" */
import { pause } from "../common/dom.js";
import { Parts } from "./parts.js";
import { newStyleSheet } from "./styles.js";

const NEAR = "200% 0px"; // two screens
const LONGEST_START = 3000; // ms. An element that is hidden or removed while it starts never finishes.
const QUIET = 2000; // ms. After this long with nothing to start, the far elements start too.
const STYLE = `
:host { display: block; box-sizing: border-box; width: 100%; margin-block: min(1.25em, 24px); }
:host([hidden]) { display: none; }
.room { all: initial; display: flow-root; position: relative; isolation: isolate; color: inherit; font-family: inherit; visibility: inherit; direction: ltr; }
.room[aria-busy] { overflow: hidden; }
.room[aria-busy] > div { opacity: 0; }
.room > p { position: absolute; inset: 0; display: grid; place-content: center; margin: 0; padding: 12px; border-radius: 10px; background: #8881; text-align: center; }
.room:not([aria-busy]) > p { display: none; }
@media print {
  :host { break-inside: avoid; }
  .room > p::after { content: attr(data-on-paper); }
}`;

/** As in page/browser_check.html. */
const isSupported = () =>
  "DecompressionStream" in window &&
  CSS.supports("selector(:has(a))") &&
  CSS.supports("color", "color-mix(in srgb, red, red)");

/** The heights that elements had in this tab, so that a reload or Back finds the text where it was. */
const heights = {
  /** @param {HTMLElement} host */
  key: (host) => `ffn-height:${host.clientWidth}:${/** @type {Element} */ (host.cloneNode()).outerHTML}`,
  /** @param {HTMLElement} host @param {number} [height] To remember. */
  of(host, height) {
    try {
      if (height) sessionStorage.setItem(this.key(host), String(height));
      return Number(sessionStorage.getItem(this.key(host)));
    } catch {
      return 0; // A framed page may have no storage.
    }
  },
};

/** @param {HTMLElement} host */
function likelyHeight(host) {
  return heights.of(host) || (host.hasAttribute("figure") ? 450 : 490) + (host.clientWidth < 640 ? 20 : 0);
}

/** @param {HTMLElement} host */
function distanceFromScreen(host) {
  const { top, bottom } = host.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom);
}

/** @param {Parts} parts */
async function openPage(parts) {
  const loaded =
    isSupported() && (await parts.ready("pageBody", new URLSearchParams(location.search).get("view")));
  if (loaded) loaded.site.openPage(loaded.html);
  else if (isSupported())
    document.getElementById("connecting")?.replaceChildren(parts.manifest.messages.notLoaded);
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
  const styles = isSupported() ? [newStyleSheet(STYLE)] : [];
  /** @type {Set<FfnWidget>} Those that are on the page, and have not been tried yet. */
  const unstarted = new Set();
  /** @type {Set<FfnWidget>} */
  const waiting = new Set();
  let isStarting = false;
  let quiet = 0;

  /** One at a time and the nearest first, with a pause in which those that have started can answer. */
  async function startWaiting() {
    if (isStarting) return;
    isStarting = true;
    clearTimeout(quiet);
    while (waiting.size) {
      const [nearest] = [...waiting].sort((a, b) => distanceFromScreen(a) - distanceFromScreen(b));
      waiting.delete(nearest);
      unstarted.delete(nearest);
      await Promise.race([nearest.start().catch(reportError), pause(LONGEST_START)]);
      await pause(50);
    }
    isStarting = false;
    quiet = setTimeout(startFarOnes, QUIET);
  }

  /** A browser prints without waiting for anything, so every figure must be there beforehand. */
  function startFarOnes() {
    for (const each of unstarted) if (each.clientWidth) waiting.add(each);
    if (waiting.size) startWaiting();
  }

  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        waiting[isIntersecting ? "add" : "delete"](/** @type {FfnWidget} */ (target));
      }
      startWaiting();
    },
    { root: document, rootMargin: NEAR },
  );
  addEventListener("beforeprint", startFarOnes);

  class FfnWidget extends HTMLElement {
    /** The elements' own BokehJS, for tests. The global name is left to the page. */
    static get Bokeh() {
      return parts.site?.Bokeh;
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
      this.#hold(likelyHeight(this));
      if (isSupported()) this.#awaitTurn();
      else this.#status.textContent = manifest.messages.tooOld;
    }

    #awaitTurn() {
      unstarted.add(this);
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
      unstarted.delete(this);
    }

    /** @param {string[]} changed */
    #reopen(changed) {
      this.#hold(this.#room.offsetHeight || likelyHeight(this));
      this.#close(changed);
      this.#awaitTurn();
    }

    async start() {
      const loaded = await parts.ready("elementBody", this.getAttribute("view"));
      // It is tried again when it next nears the screen.
      if (!loaded) return this.#status.replaceChildren(manifest.messages.notLoaded);
      if (this.#guest || !this.isConnected) return;
      nearing.unobserve(this);
      const guest = loaded.site.openIn(this, loaded.html, this.#earlier);
      this.#guest = guest;
      this.#room.append(guest.holder);
      await guest.open();
      if (guest === this.#guest) this.#reveal();
    }

    /** Its height changes this once. If it is above the screen by now, what is being read stays put. */
    #reveal() {
      const before = this.getBoundingClientRect().bottom;
      this.#room.ariaBusy = null;
      this.#room.style.height = "";
      if (before <= 0 && !CSS.supports("overflow-anchor", "auto"))
        scrollBy(0, this.getBoundingClientRect().bottom - before);
      heights.of(this, this.#room.offsetHeight);
    }
  }
  customElements.define("ffn-widget", FfnWidget);
}
