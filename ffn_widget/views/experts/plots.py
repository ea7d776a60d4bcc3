"""The experts view's plots."""

from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts
from ffn_widget.views.experts.frame import MAX_EXPERTS


def _load() -> figure:
    plot = charts.chart("load_plot", y=(MAX_EXPERTS - 0.5, -0.5), axes="")
    tokens = charts.source("load", "index", "value", "label")
    plot.hbar("index", 0.7, right="value", source=tokens, fill_color=charts.MUTED, line_color=None)
    charts.label_bars(plot, tokens, "value", "index")
    return plot


def _walk() -> figure:
    plot = charts.chart(
        "walk_plot", x=(-0.02, 1.02), x_label=_("from one input to the other"), y_label=_("output")
    )
    chord, walk = (charts.source(name, "t", "value", glides=True) for name in ("chord", "walk"))
    plot.line("t", "value", source=chord, line_color=charts.MUTED, line_dash=[2, 4], line_width=2)
    plot.scatter("t", "value", source=walk, size=5, color=charts.FFN)
    return plot


def build() -> list[figure]:
    network = charts.picture(
        ["router_wires", "w1_wires", "w2_wires"],
        **dict.fromkeys(("input", "weighted", "output"), "index value"),
        scores="index value weight state",
        units="value",
        reach="input scores weighted output",
    )
    return [network, _load(), _walk()]
