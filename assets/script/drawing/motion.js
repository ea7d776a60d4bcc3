// Motion: what is on screen glides to the next frame's numbers. It only blends two frames.

/** @typedef {Record<string, any>} Things By name, each with its properties. */

const DURATION = 600; // ms
const REDUCED = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Numbers are blended, also in lists, where a missing one counts as 0. All else is new at once.
 * @param {any} from @param {any} to @param {number} share @returns {any}
 */
function blend(from, to, share) {
  const either = to ?? from;
  if (typeof either === "number") return (from ?? 0) * (1 - share) + (to ?? 0) * share;
  if (!Array.isArray(either)) return either;
  const length = Math.max(from?.length ?? 0, to?.length ?? 0);
  return Array.from({ length }, (_, i) => blend(from?.[i], to?.[i], share));
}

/** A thing that only one frame has stays as it is, and fades. @param {Things} from @param {Things} to @param {number} share */
function between(from, to, share) {
  const blended = Object.entries({ ...from, ...to }).map(([name, thing]) => {
    const [start, end] = [from, to].map((things) => things[name] ?? { ...thing, opacity: 0 });
    return [
      name,
      Object.fromEntries(Object.keys(end).map((key) => [key, blend(start[key], end[key], share)])),
    ];
  });
  return Object.fromEntries(blended);
}

export class Motion {
  /** @type {Things} */
  shown = {};
  #target = this.shown;

  /** @param {(things: Things) => void} paint */
  constructor(paint) {
    this.paint = paint;
  }

  /** It takes over from wherever an earlier motion has come to. @param {Things} things @param {boolean} atOnce */
  moveTo(things, atOnce) {
    const [from, start] = [this.shown, performance.now()];
    this.#target = things;
    const step = () => {
      if (this.#target !== things) return;
      const time = atOnce || REDUCED.matches ? 1 : (performance.now() - start) / DURATION;
      this.shown = time < 1 ? between(from, things, time * time * (3 - 2 * time)) : things;
      this.paint(this.shown);
      // Bokeh paints in the next animation frame, so the next step is taken just after that.
      if (time < 1) requestAnimationFrame(() => setTimeout(step));
    };
    step();
  }
}
