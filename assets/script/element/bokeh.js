// Fits a site's own copy of BokehJS for someone else's page. This uses BokehJS's private names, and
// tests/browser/test_hosts.py fails when an upgrade moves one.

import { newStyleSheet } from "./styles.js";

// On paper, a plot's box has another size, and Bokeh is given no time to paint. So it is stretched.
const ON_PAPER = `@media print {
  :host, .bk-layer { width: 100% !important; height: 100% !important; }
}`;

/** @param {any} prototype @param {string} name @param {(self: any, original: Function, ...values: any[]) => unknown} method */
function wrap(prototype, name, method) {
  const original = prototype[name];
  prototype[name] = function (/** @type {unknown[]} */ ...values) {
    return method(this, original.bind(this), ...values);
  };
}

/** What the copy needs on any page: it keeps out of the console, and obeys the page's policy. @param {any} Bokeh */
export function adapt(Bokeh) {
  Bokeh.set_log_level("warn");
  avoidStyleElements(Bokeh);
}

/** A Content Security Policy may refuse Bokeh's style elements, so each gets a sheet in its place. @param {any} Bokeh */
function avoidStyleElements(Bokeh) {
  const dom = Bokeh.require("core/dom");
  dom.style = () => document.createElement("template"); // It does nothing but keep its place among the others.
  const { prototype } = dom.InlineStyleSheet;
  const onPaper = newStyleSheet(ON_PAPER);
  /** @param {any} style */
  const sheetOf = (style) => (style.adopted ??= newStyleSheet(""));
  wrap(prototype, "_update", ({ el }, update, css) => {
    update(css);
    sheetOf(el).replaceSync(css);
  });
  wrap(prototype, "install", (_, install, /** @type {ShadowRoot} */ scope) => {
    install(scope);
    const styles = [...scope.children].filter((child) => child.matches("template"));
    scope.adoptedStyleSheets = [...styles.map(sheetOf), onPaper];
  });
}

/** How much a transform enlarges an element, as slides do to fill the window. @param {HTMLElement} box */
const scaleOf = (box) => box.getBoundingClientRect().width / box.offsetWidth || 1;

/** Bokeh measures in the screen's pixels and draws in the page's. Under a transform, these differ. @param {any} Bokeh */
export function allowForScale(Bokeh) {
  wrap(Bokeh.require("models/ui/ui_element").UIElementView.prototype, "_update_bbox", (view, update) => {
    /** @type {HTMLElement[]} */
    const measured = view.parent ? [view.parent.el, view.el] : [view.el];
    const scale = scaleOf(measured[0]);
    for (const each of measured) {
      const { x, y } = each.getBoundingClientRect();
      each.getBoundingClientRect = () =>
        new DOMRect(x / scale, y / scale, each.offsetWidth, each.offsetHeight);
    }
    const changed = update();
    for (const each of measured) Reflect.deleteProperty(each, "getBoundingClientRect");
    return changed;
  });

  let scale = 1; // under the pointer, which a tooltip follows
  for (const { prototype } of [
    Bokeh.require("core/ui_events").UIEventBus,
    Bokeh.require("core/ui_gestures").UIGestures,
  ]) {
    wrap(prototype, "_get_sxy", ({ hit_area }, position, event) => {
      const { sx, sy } = position(event);
      scale = scaleOf(hit_area);
      return { sx: sx / scale, sy: sy / scale };
    });
  }
  const { Tooltip } = Bokeh.require("models/ui/tooltip");
  wrap(Tooltip.prototype, "show", (_, show, { x, y }) => show({ x: x * scale, y: y * scale }));

  // With at least two dots to a pixel, a plot stays sharp on an enlarged slide, and on paper.
  const dots = Math.max(2, devicePixelRatio);
  Object.defineProperties(Bokeh.require("core/util/canvas").CanvasLayer.prototype, {
    pixel_ratio: {
      get() {
        return this.hidpi ? dots : 1;
      },
    },
    pixel_ratio_changed: { value: false },
  });
}
