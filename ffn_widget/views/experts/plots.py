"""The experts view's plots."""

from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts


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
        scores="index value weight",
        units="value",
        reach="scores weighted output",
    )
    return [network, _walk()]
