"""What assets/script/drawing/bokeh.js and live/internals.py lean on in BokehJS and Panel."""

NAMES = """() => {
    const plot = Bokeh.documents[0].get_model_by_name("network_plot");
    const view = Bokeh.index.get_one(plot);
    const { primary, overlays, events_el } = view.canvas_view;
    return {
        document: Bokeh.require("document").Document.from_json,
        ndarray: Bokeh.require("core/util/ndarray").ndarray,
        embed: Bokeh.embed.add_document_standalone,
        draw: Bokeh.documents[0].views_manager.build_view && view.build && Bokeh.index.add,
        clear: Object.getPrototypeOf(primary).clear && primary.bbox.width && overlays.ctx,
        surface: events_el instanceof HTMLElement,
    };
}"""


def test_upstream_has_each_name(visit, live):
    missing = f"() => Object.entries(({NAMES})()).filter(([, has]) => !has).map(([name]) => name)"
    assert visit(live).frame.evaluate(missing) == []


def test_panel_runs_the_script_as_it_was_sent(visit, live):
    same = """() => [...Bokeh.index].map((view) => view.model)
        .filter((model) => model.esm).map((model) => model.compiled === model.esm)"""
    assert visit(live).frame.evaluate(same) == [True]
