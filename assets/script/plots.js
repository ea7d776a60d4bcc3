// A view's Bokeh plots: built once, in the theme's colours, and then only given new numbers.

const OFF_SCREEN_DELAY = 150; // ms. Plots that nobody sees wait until the others are painted.

class Plots {
  constructor(section, { document: content, models }, columnsOf) {
    Object.assign(this, { section, content, models, columnsOf });
    this.props = new Map();
    this.changed = new Set();
    this.inSight = new Set();
    this.boxes = [...section.querySelectorAll("[data-plot]")];
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) this.inSight[isIntersecting ? "add" : "delete"](target);
    });
    this.boxes.forEach((box) => observer.observe(box));
  }

  async build() {
    const style = getComputedStyle(this.section);
    const themed = JSON.stringify(this.content).replace(/var\((--\w+)\)/g, (_, name) =>
      style.getPropertyValue(name).trim());
    this.views?.clear();
    if (this.document) Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
    this.document = Bokeh.require("document").Document.from_json(JSON.parse(themed));
    this.named = new Map([...this.document.all_models].map((model) => [model.name, model]));
    this.pour(new Set(Object.values(this.models).flat()));
    const boxes = this.document.roots().map((plot) => this.boxes.find((b) => b.dataset.plot === plot.name));
    this.views = await Bokeh.embed.add_document_standalone(this.document, this.section, boxes);
    for (const view of this.views.all_views()) ignoreCssOverrides(view);
    // There is nothing to do in a plot by keyboard: its table and captions say the same.
    for (const plot of this.document.roots()) {
      const surface = this.views.get(plot).canvas_view.events_el;
      surface.removeAttribute("tabindex");
      hoverOnTap(surface);
    }
  }

  // Scripts and tests find the open view's sources in the page's first document.
  bringForward() {
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
    Bokeh.documents.unshift(this.document);
  }

  update(names) {
    if (!this.document) return;
    names.forEach((name) => this.changed.add(name));
    const urgent = this.boxes.filter((box) => this.inSight.has(box) || box.closest(".stage"));
    this.pour(urgent.flatMap((box) => this.models[box.dataset.plot]).filter((name) => this.changed.has(name)));
    clearTimeout(this.timer);
    if (this.changed.size) this.timer = setTimeout(() => this.pour(new Set(this.changed)), OFF_SCREEN_DELAY);
  }

  pour(names) {
    for (const name of names) {
      const model = this.named.get(name);
      const columns = this.columnsOf(name);
      if (columns.image) columns.image = columns.image.map(asImage);
      if (Object.keys(columns).length) model.data = columns;
      if (this.props.has(name)) model.setv(this.props.get(name));
      this.changed.delete(name);
    }
  }
}

// Bokeh asks the browser for a CSS override of each colour and font, hundreds of times a paint,
// which takes half of its time. These plots have no overrides.
function ignoreCssOverrides(view) {
  for (const visual of view.visuals ?? []) visual._get_css_value = () => "";
  if ("base_font_size" in view) Object.defineProperty(view, "base_font_size", { value: view.base_font_size });
}

// A finger cannot hover, so a tap stands for a pointer that rests there until the next touch.
function hoverOnTap(surface) {
  surface.addEventListener("click", ({ clientX, clientY }) => {
    const point = (type) => surface.dispatchEvent(new PointerEvent(type, { clientX, clientY, isPrimary: true }));
    point("pointermove");
    addEventListener("pointerdown", () => point("pointerleave"), { once: true, capture: true });
  });
}

// Bokeh counts rows from the bottom. Its `origin` would flip the picture, but not the tooltips.
function asImage(rows) {
  const shape = [rows.length, rows[0].length];
  return Bokeh.require("core/util/ndarray").ndarray([...rows].reverse().flat(), { dtype: "float64", shape });
}
