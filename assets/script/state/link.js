// A link into the lesson, read as ui/link.py reads it. Whoever answers the request follows it.

/** @import { Values } from "../common/types.js" */
import { pick } from "./choices.js";

// These parameters are about the page. All others but `view` are settings.
const PAGE_PARAMETERS = ["embed", "theme", "tour", "present", "figure", "settings", "notation", "lang"];
const LONGEST_ADDRESS = 8000; // nginx refuses a longer one.
const BEFORE_QUERY = /^(\w+:\/\/[^?]*|[^=?]*)\?/; // A later ? belongs to a sentence.
const ANCHOR = /#([A-Za-z][\w-]*)$/;

/** The names and values in a whole address, or in its query alone. @param {string} address @returns {Values} */
export function parameters(address) {
  const query = address.replace(ANCHOR, "").replace(BEFORE_QUERY, "").replaceAll("&amp;", "&");
  const pairs = [...new URLSearchParams(query)];
  return Object.fromEntries(pairs.map(([name, value]) => [name.trim().toLowerCase(), value]));
}

export class Link {
  /** @param {Values} given @param {string} anchor What it brings into sight. */
  constructor({ view = "", ...others }, anchor = "") {
    /** Without one, the link changes the view that is open. */
    this.view = view.trim().toLowerCase();
    this.page = pick(others, (name) => PAGE_PARAMETERS.includes(name));
    /** Its settings, and the other views' choices, which an address bar holds as `view.name`. */
    this.choices = pick(others, (name) => !PAGE_PARAMETERS.includes(name));
    this.settings = pick(this.choices, (name) => !name.includes("."));
    this.anchor = anchor;
  }

  /** @param {string} address */
  static parse(address) {
    return new Link(parameters(address), ANCHOR.exec(address)?.[1]);
  }

  /** A selector for what must be in sight once the link has been followed. */
  get target() {
    return this.anchor ? `[data-anchor="${this.anchor}"]` : ".stage";
  }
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

/** An address that a server accepts, without the values that are too long for that. @param {URL} url */
export function shortened(url) {
  const given = parameters(url.search);
  const longestFirst = Object.keys(given).sort((a, b) => given[b].length - given[a].length);
  let short = url;
  for (const name of longestFirst) {
    if (short.href.length <= LONGEST_ADDRESS) break;
    delete given[name];
    short = addressOf(given);
  }
  return short;
}
