// An exported site, once its code has come: it opens the whole page, or a lesson in each element.

import { find } from "../common/dom.js";
import { useLibrary } from "../drawing/bokeh.js";
/** @import { Parts } from "./parts.js" */
/** @import { Contents } from "../transport/player.js" */
import { Blocks, fromBase64 } from "../transport/blocks.js";
import { Player } from "../transport/player.js";
import { allowForScale, avoidStyleElements } from "./bokeh.js";
import { Guest } from "./guest.js";
import { keepInlineStyles, newStyleSheet, withOwnUnits } from "./styles.js";

/** Custom properties pass into a shadow root, so those of our names are put out of use. @param {string} stylesheet */
function forGuests(stylesheet) {
  const css = withOwnUnits(stylesheet);
  const unset = [...new Set(css.match(/(?<=var\()--[\w-]+/g))].map((name) => `${name}: initial;`);
  return `.room { ${unset.join(" ")} }\n${css}`;
}

export class Site {
  /** @type {any} */
  Bokeh = null;
  /** @type {CSSStyleSheet | undefined} */
  #guestStyles;

  /** @param {Parts} parts @param {Contents & {stylesheet: string}} contents */
  constructor(parts, contents) {
    this.contents = contents;
    this.address = parts.address;
    this.player = new Player(contents, new Blocks((name) => parts.load(name).then(fromBase64)), parts.folder);
  }

  /** @param {any} Bokeh @param {boolean} isOwnPage Only there may it have the global name. */
  drawWith(Bokeh, isOwnPage) {
    if (this.Bokeh) return;
    this.Bokeh = Bokeh;
    Bokeh.set_log_level("warn");
    useLibrary(Bokeh);
    avoidStyleElements(Bokeh);
    if (isOwnPage) Object.assign(globalThis, { Bokeh });
    else allowForScale(Bokeh);
  }

  /** Fetches a view's usual frames. A failure is told when they are asked for. @param {string | null} view */
  prefetch(view) {
    const { indices, first, start } = this.contents;
    this.player
      .stored(view && Object.hasOwn(indices, view) ? view : first)
      .then((stored) => stored.answer(stored.nearest({}, start), null))
      .catch(() => {});
  }

  /** @param {string} html */
  openPage(html) {
    document.adoptedStyleSheets.push(newStyleSheet(this.contents.stylesheet));
    keepInlineStyles(document.documentElement);
    const host = find(document, "#lesson");
    host.dataset.script = new URL("ffn-widget.js", this.address).href; // for Share
    this.player.openPage(host, html);
  }

  /** @param {HTMLElement} host An <ffn-widget>. @param {string} html @param {Record<string, string>} earlier */
  openIn(host, html, earlier) {
    this.#guestStyles ??= newStyleSheet(forGuests(this.contents.stylesheet));
    const sheets = host.shadowRoot?.adoptedStyleSheets;
    if (!sheets?.includes(this.#guestStyles)) sheets?.push(this.#guestStyles);
    return new Guest(host, this, html, earlier);
  }
}
