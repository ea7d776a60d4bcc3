// The frames that a live lesson's server has made ahead. They come after a view's first paint, and
// the browser keeps them, so a later visit only asks whether they are still the same.

import { untilNextTry } from "../common/dom.js";
/** @import { Ask } from "../common/types.js" */
import { Blocks, fromBase64 } from "./blocks.js";
import { StoredView } from "./stored.js";

/** @typedef {{index: string, blocks: Record<string, string>}} Frames From prepared.py. */

const CACHE = "ffn-widget";

/** A page without https has no cache, and a frame may be refused one. @template T @param {(cache: Cache) => Promise<T>} use */
async function withCache(use) {
  try {
    return await use(await caches.open(CACHE));
  } catch {
    return undefined;
  }
}

/**
 * @param {Ask} ask @param {string} view @param {string} language
 * @param {() => boolean} isWanted
 * @returns {Promise<StoredView | null | undefined>} null if there are none, undefined if it gave up.
 */
export async function preparedFrames(ask, view, language, isWanted) {
  const address = `${location.origin}${location.pathname}/frames/${language}/${view}`;
  /** @type {Frames | undefined} */
  const kept = await withCache(async (cache) => (await cache.match(address))?.json());
  while (isWanted()) {
    const reply = await ask({ view, frames: kept?.index ?? "" });
    if (reply.waiting) {
      await untilNextTry(reply);
      continue;
    }
    const frames = /** @type {Frames} */ (reply.index === kept?.index ? kept : reply);
    if (!frames?.index) return null;
    if (frames !== kept) withCache((cache) => cache.put(address, new Response(JSON.stringify(frames))));
    const stored = await StoredView.open(
      view,
      frames.index,
      new Blocks((name) => fromBase64(frames.blocks[name])),
    );
    await stored.answer(stored.nearest({}, {}), null); // so that no click waits for a table to be unpacked
    return stored;
  }
}
