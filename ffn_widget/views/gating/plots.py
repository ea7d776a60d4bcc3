"""The gating view's plots."""

from bokeh.plotting import figure

from ffn_widget.ui import charts


def build() -> list[figure]:
    gates = charts.source("gate", "index", "value", "pre")
    gate = charts.bar_chart("gate_plot", gates, tip="Unit @index: @pre{0.000} → @value{0.000}")
    gate.vbar("index", 0.72, "pre", source=gates, fill_color=None, line_color=charts.MUTED)
    others = [
        charts.bar_chart(f"{name}_plot", charts.source(name, "index", "value"))
        for name in ("up", "product", "gated_output")
    ]

    scaled = charts.chart("scaled_plot", x=(-2, 2), x_label="t, the factor on the input")
    curve = charts.source("scaled", "t", "value", "line")
    charts.rule(scaled)
    scaled.line("t", "line", source=curve, line_color=charts.MUTED, line_dash=[2, 4], line_width=2)
    scaled.line("t", "value", source=curve, line_color=charts.INK, line_width=2.5)
    return [gate, *others, scaled]
