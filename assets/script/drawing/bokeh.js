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
  view.build(box);
  library().index.add(view);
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
 * Bokeh shifts its canvas by half a pixel before it clears it. On a see-through plot, that leaves
 * a line of each earlier picture along two edges.
 * @param {any} layer
 */
function clearWhole(layer) {
  layer.clear = () => layer.ctx.clearRect(-1, -1, layer.bbox.width + 2, layer.bbox.height + 2);
}
