// Opens an export that is one file, whose blocks stand in the page.

import { find } from "../common/dom.js";
import { Blocks, fromBase64 } from "./blocks.js";
import { Player } from "./player.js";

const contents = JSON.parse(find(document, "#boot").textContent);
const blocks = new Blocks((name) => fromBase64(find(document, `#block-${name}`).textContent));

// The page has already told a browser that is too old.
if (find(document, "#too-old").hidden)
  new Player(contents, blocks).openPage(find(document, "#lesson"), contents.html);
