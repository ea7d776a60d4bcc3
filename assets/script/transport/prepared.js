// The frames that a live lesson's server has made ahead. They come after a view's first paint, and
// the browser keeps them, so a later visit only asks whether they are still the same.

/** @import { Lesson } from "../state/lesson.js" */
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
 * @param {Lesson} lesson @param {string} view @param {() => boolean} isWanted
 * @returns {Promise<StoredView | null | undefined>} null if there are none, undefined if it gave up.
 */
export async function preparedFrames(lesson, view, isWanted) {
  const address = `${location.origin}${location.pathname}/frames/${lesson.root.dataset.language}/${view}`;
  /** @type {Frames | undefined} */
  const kept = await withCache(async (cache) => (await cache.match(address))?.json());
  const reply = await lesson.askAside({ view, frames: kept?.index ?? "" }, isWanted);
  if (!reply) return;
  const frames = /** @type {Frames} */ (reply.index === kept?.index ? kept : reply);
  if (!frames?.index) return null;
  if (frames !== kept) withCache((cache) => cache.put(address, new Response(JSON.stringify(frames))));
  const blocks = new Blocks((name) => fromBase64(frames.blocks[name]));
  const stored = await StoredView.open(view, frames.index, blocks);
  await stored.answer(stored.nearest({}, {}), null); // No click then waits for a table to be unpacked.
  return stored;
}
