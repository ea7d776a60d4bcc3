"""The gating view's plots."""

from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts


def build() -> list[figure]:
    bars = dict.fromkeys(("input", "up", "product", "gated_output"), "index value")
    network = charts.picture(["gate_wires", "up_wires", "w2_wires"], gate="index value pre", **bars)
    scaled = charts.chart(
        "scaled_plot", x=(-2, 2), x_label=_("t, the factor on the input"), y_label=_("output")
    )
    curve = charts.source("scaled", "t", "value", "line", glides=True)
    charts.rule(scaled)
    scaled.line("t", "line", source=curve, line_color=charts.MUTED, line_dash=[2, 4], line_width=2)
    scaled.line("t", "value", source=curve, line_color=charts.FFN, line_width=2.5)
    return [network, scaled]
