// An exported site, once its code has come: it opens the whole page, or a lesson in each element.

import { find } from "../common/dom.js";
import { useLibrary } from "../drawing/bokeh.js";
/** @import { Parts } from "./parts.js" */
/** @import { Contents } from "../transport/player.js" */
import { Blocks, fromBase64 } from "../transport/blocks.js";
import { Player } from "../transport/player.js";
import { adapt, allowForScale } from "./bokeh.js";
import { Guest } from "./guest.js";
import { newStyleSheet, withOwnUnits } from "./styles.js";

export class Site {
  /** @type {CSSStyleSheet | undefined} */
  #guestStyles;

  /** @param {Parts} parts @param {Contents & {stylesheet: string}} contents @param {any} library Its BokehJS. */
  constructor(parts, contents, library) {
    this.contents = contents;
    this.address = parts.address;
    this.player = new Player(contents, new Blocks((name) => parts.load(name).then(fromBase64)), parts.folder);
    this.library = library;
    useLibrary(library);
    adapt(library);
  }

  /** Only on this page, which is ours, may BokehJS have the global name. @param {string} html */
  openPage(html) {
    Object.assign(globalThis, { Bokeh: this.library });
    document.adoptedStyleSheets.push(newStyleSheet(this.contents.stylesheet));
    document.body.style.margin = "0"; // A strict policy refuses the attribute that says so.
    const host = find(document, "#lesson");
    host.dataset.script = new URL("ffn-widget.js", this.address).href; // for Share
    this.player.openPage(host, html);
  }

  /** @param {HTMLElement} host An <ffn-widget>. */
  guestFor(host) {
    if (!this.#guestStyles) {
      allowForScale(this.library);
      const css = withOwnUnits(this.contents.stylesheet);
      // Custom properties pass into a shadow root, so the page's are put out of use where they have our names.
      const unset = [...new Set(css.match(/(?<=var\()--[\w-]+/g))].map((name) => `${name}: initial;`);
      this.#guestStyles = newStyleSheet(`.room { ${unset.join(" ")} }\n${css}`);
    }
    const sheets = host.shadowRoot?.adoptedStyleSheets;
    if (!sheets?.includes(this.#guestStyles)) sheets?.push(this.#guestStyles);
    return new Guest(host, this);
  }
}
