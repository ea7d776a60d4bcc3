// All that the script knows of BokehJS's insides. tests/browser/test_internals.py checks each name.

let library = () => /** @type {any} */ (globalThis).Bokeh;

/** Someone else's page may have a BokehJS of its own, under the global name. @param {unknown} ours */
export function useLibrary(ours) {
  library = () => ours;
}

/** @param {object} content */
export function readDocument(content) {
  return library().require("document").Document.from_json(content);
}

/**
 * What holds the views of a document's plots. It has none until `draw` is called.
 * @param {any} document
 * @param {HTMLElement} section
 */
export async function embed(document, section) {
  for (const plot of document.roots()) plot.default_view = null;
  const views = await library().embed.add_document_standalone(document, section);
  for (const plot of document.roots()) delete plot.default_view;
  return views;
}

/** @param {any} views @param {any} plot @param {HTMLElement} box */
export async function draw(views, plot, box) {
  const view = await views.build_view(plot);
  for (const each of view.views.all_views()) ignoreCssOverrides(each);
  for (const axis of view.axis_views) layOutOnce(axis);
  view.build(box);
  library().index.add(view);
  Object.defineProperty(view, "base_font_size", { value: view.base_font_size });
  paintEarly(view);
  const { primary, overlays, events_el } = view.canvas_view;
  for (const layer of [primary, overlays]) clearWhole(layer);
  // There is nothing to do in a plot by keyboard: its table and captions say the same.
  events_el.removeAttribute("tabindex");
  return view;
}

/** @param {any} document */
export function forget(document) {
  const { documents } = library();
  if (documents.includes(document)) documents.splice(documents.indexOf(document), 1);
}

/**
 * Scripts and tests find the open view's sources in the page's first document.
 * @param {any} document
 */
export function putFirst(document) {
  forget(document);
  library().documents.unshift(document);
}

/**
 * The element that takes a plot's pointer events.
 * @param {any} view
 * @returns {HTMLElement}
 */
export function surfaceOf(view) {
  return view.canvas_view.events_el;
}

/**
 * Where a pointer is, on a plot's own axes.
 * @param {any} view
 * @param {{clientX: number, clientY: number}} pointer
 * @returns {[number, number]}
 */
export function dataPoint(view, { clientX, clientY }) {
  const { left, top } = surfaceOf(view).getBoundingClientRect();
  return [view.frame.x_scale.invert(clientX - left), view.frame.y_scale.invert(clientY - top)];
}

/**
 * Bokeh counts rows from the bottom. Its `origin` would flip the picture, but not the tooltips.
 * @param {number[][]} rows
 */
export function asImage(rows) {
  const { ndarray } = library().require("core/util/ndarray");
  return ndarray([...rows].reverse().flat(), { dtype: "float64", shape: [rows.length, rows[0].length] });
}

/**
 * A plot as SVG. Its heatmaps stay bitmaps, made fine enough for a projector. This spoils the view.
 * @param {any} view
 * @returns {SVGSVGElement}
 */
export function plotAsSvg(view) {
  const FINER = 4;
  const paint = view._paint_primary.bind(view);
  view._paint_primary = (/** @type {any} */ context) => {
    const draw = context.drawImage.bind(context);
    context.drawImage = (/** @type {unknown} */ image, /** @type {number[]} */ ...box) => {
      context.save();
      context.scale(1 / FINER, 1 / FINER);
      draw(image, ...box.map((length) => Math.round(length * FINER)));
      context.restore();
    };
    paint(context);
  };
  return view.export("svg", false).ctx.get_svg();
}

/**
 * Calls back when a live page's websocket closes.
 * @param {any} view The Panel component's.
 * @param {() => void} callback
 */
export function onConnectionLost(view, callback) {
  view.model.document.on_event("connection_lost", callback);
}

/**
 * Bokeh asks the browser for a CSS override of each colour and font, hundreds of times a paint,
 * which takes half of its time. These plots have no overrides.
 * @param {any} view
 */
function ignoreCssOverrides(view) {
  for (const visual of view.visuals ?? []) visual._get_css_value = () => "";
}

/**
 * Bokeh formats, measures and places an axis's labels several times in every paint. Until the axis
 * changes, this repeats the drawing calls that came of it.
 * @param {any} axis
 */
function layOutOnce(axis) {
  const ranges = () => axis.ranges.flatMap((/** @type {any} */ range) => [range.start, range.end]).join();
  const paint = axis._paint.bind(axis);
  /** @type {{key?: string, value?: unknown}} */
  let extents = {};
  /** @type {{key?: string, context?: unknown, calls?: (() => unknown)[]}} */
  let drawn = {};
  for (const model of [axis.model, axis.model.ticker, axis.model.formatter]) {
    axis.connect(model.change, () => {
      extents = drawn = {};
    });
  }
  Object.defineProperty(axis, "extents", {
    get() {
      const key = ranges();
      if (extents.key !== key)
        extents = { key, value: Reflect.get(Object.getPrototypeOf(axis), "extents", axis) };
      return extents.value;
    },
  });
  axis._paint = (/** @type {any} */ context) => {
    const boxes = [axis.bbox, axis.plot_view.frame.bbox, axis.canvas.bbox];
    const key = ranges() + boxes.flatMap(({ x0, y0, x1, y1 }) => [x0, y0, x1, y1]);
    if (drawn.key === key && drawn.context === context) for (const call of drawn.calls ?? []) call();
    else drawn = { key, context, calls: recorded(context, paint) };
  };
}

/** Paints, and gives what was done to the context. @param {any} context @param {(context: any) => void} paint */
function recorded(context, paint) {
  /** @type {(() => unknown)[]} */
  const calls = [];
  const note = (/** @type {() => any} */ call) => calls.push(call) && call();
  paint(
    new Proxy(context, {
      get: (_, name) =>
        typeof context[name] === "function"
          ? (/** @type {unknown[]} */ ...values) => note(() => context[name](...values))
          : context[name],
      set: (_, name, value) => note(() => Reflect.set(context, name, value)),
    }),
  );
  return calls;
}

/**
 * Bokeh shifts its canvas by half a pixel before it clears it. On a see-through plot, that leaves
 * a line of each earlier picture along two edges.
 * @param {any} layer
 */
function clearWhole(layer) {
  layer.clear = () => layer.ctx.clearRect(-1, -1, layer.bbox.width + 2, layer.bbox.height + 2);
}

/**
 * An answer from the server comes just after the frame that shows the click. Bokeh would stay idle
 * until the next one before it began to paint.
 * @param {any} view
 */
function paintEarly(view) {
  const { port1, port2 } = new MessageChannel();
  /** @type {Promise<void> | null} */
  let due = null;
  const paint = () => {
    due = null;
    if (!view.is_destroyed) view.repaint();
  };
  const soon = () =>
    (due ??= new Promise((begin) => {
      port1.onmessage = begin;
      port2.postMessage(0);
      requestAnimationFrame(begin);
    }).then(paint));
  view.throttled_paint = Object.assign(soon, { stop() {} });
}
