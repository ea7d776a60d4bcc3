// An exported site, once its code has come: it opens the whole page, or a lesson in each element.

import { element, find } from "../common/dom.js";
import { useLibrary } from "../drawing/bokeh.js";
/** @import { Parts } from "./parts.js" */
/** @import { Contents } from "../transport/player.js" */
import { Blocks, fromBase64 } from "../transport/blocks.js";
import { Player } from "../transport/player.js";
import { Guest } from "./guest.js";

export class Site {
  /** @param {Parts} parts @param {Contents & {stylesheet: string}} contents */
  constructor(parts, contents) {
    this.contents = contents;
    this.address = parts.address;
    this.player = new Player(contents, new Blocks((name) => parts.load(name).then(fromBase64)), parts.folder);
  }

  /** @param {unknown} library */
  drawWith(library) {
    useLibrary(library);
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
    document.head.append(element("style", {}, this.contents.stylesheet));
    const host = find(document, "#lesson");
    host.dataset.script = new URL("ffn-widget.js", this.address).href; // for Share
    this.player.openPage(host, html);
  }

  /** @param {HTMLElement} host An <ffn-widget>. @param {string} html @param {Record<string, string>} earlier */
  openIn(host, html, earlier) {
    return new Guest(host, this, html, earlier);
  }
}
