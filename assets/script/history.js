// The page's address and its history.

/** @import { Values } from "./types.js" */
import { pick } from "./choices.js";
import { isFramed } from "./dom.js";

// These are about the page. All other parameters but `view` are settings.
const OF_THE_PAGE = ["embed", "theme", "tour", "present", "figure", "notation"];

/** @param {string} search @returns {Values} */
export function readQuery(search) {
  return Object.fromEntries(
    [...new URLSearchParams(search)].map(([name, value]) => [name.toLowerCase(), value]),
  );
}

/** @param {Values} query */
export function splitQuery({ view, ...others }) {
  const settings = pick(others, (name) => !OF_THE_PAGE.includes(name));
  return {
    view: /** @type {string | undefined} */ (view?.trim().toLowerCase()),
    page: pick(others, (name) => OF_THE_PAGE.includes(name)),
    settings,
    changes: pick(settings, (name) => !name.includes(".")),
  };
}

/** This page, with these parameters. @param {Record<string, string | undefined>} query */
export function addressOf(query) {
  const url = new URL(location.href);
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  // A matrix stays readable.
  url.search = String(new URLSearchParams(given)).replaceAll("%2C", ",").replaceAll("%3B", ";");
  url.hash = "";
  return url;
}

export class AddressBar {
  #timer = 0;
  /** @type {URL | null} */
  #unwritten = null;

  /** @param {Values} start Kept with the page's history, since the address itself moves on. */
  constructor(start) {
    this.start = start;
    addEventListener("popstate", () => {
      this.#unwritten = null;
    });
  }

  /** Soon, and at most a few times a second, since browsers refuse a flood of these. @param {URL} url */
  replace(url) {
    this.#unwritten = url;
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      this.#flush();
    }, 100);
  }

  /** Makes a step for Back. A frame leaves its course page's history alone. @param {URL} url */
  push(url) {
    this.#flush();
    this.#write(isFramed ? "replaceState" : "pushState", url);
  }

  #flush() {
    if (this.#unwritten) this.#write("replaceState", this.#unwritten);
    this.#unwritten = null;
  }

  /** @param {"pushState" | "replaceState"} how @param {URL} url */
  #write(how, url) {
    try {
      history[how]({ ...history.state, start: this.start }, "", url);
    } catch {
      // A sandboxed frame may not change its address. Share still gives the right link.
    }
  }
}
