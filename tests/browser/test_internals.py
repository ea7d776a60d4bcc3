"""Each private name of BokehJS that assets/script/drawing/bokeh.js leans on."""

NAMES = """() => {
    const plot = Bokeh.documents[0].get_model_by_name("hidden_plot");
    const view = Bokeh.index.get_one(plot);
    const axis = [...view.views.all_views()].find((each) => each.model.type === "LinearAxis");
    const visual = Object.getPrototypeOf([...axis.visuals][0]);
    const { primary, overlays, events_el } = view.canvas_view;
    return {
        document: Bokeh.require("document").Document.from_json,
        ndarray: Bokeh.require("core/util/ndarray").ndarray,
        embed: Bokeh.embed.add_document_standalone,
        css: visual._get_css_value,
        draw: Bokeh.documents[0].views_manager.build_view && view.build && Bokeh.index.add,
        axis: view.axis_views.includes(axis) && Object.getPrototypeOf(axis)._paint
            && "extents" in Object.getPrototypeOf(axis) && axis.canvas.bbox,
        font: "base_font_size" in Object.getPrototypeOf(view),
        clear: Object.getPrototypeOf(primary).clear && primary.bbox.width && overlays.ctx,
        paint: view.throttled_paint?.stop && view.repaint && view.is_destroyed === false
            && view.schedule_paint.toString().includes("throttled_paint"),
        surface: events_el instanceof HTMLElement,
        scales: view.frame.x_scale.invert && view.frame.y_scale.invert,
    };
}"""


def test_upstream_has_each_name(visit, live):
    missing = f"() => Object.entries(({NAMES})()).filter(([, has]) => !has).map(([name]) => name)"
    assert visit(live).frame.evaluate(missing) == []
