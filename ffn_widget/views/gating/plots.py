"""The gating view's plots."""

from bokeh.models import BasicTicker, ColumnDataSource
from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts


def _units(rows: ColumnDataSource, values: str = "@value") -> figure:
    tip = _("Unit %(unit)s", unit="@index") + f": {values}"
    plot = charts.bar_chart(f"{rows.name}_plot", rows, tip=tip)
    plot.yaxis.ticker = BasicTicker(desired_num_ticks=3, num_minor_ticks=0)
    return plot


def build() -> list[figure]:
    gates = charts.source("gate", "index", "value", "pre")
    gate = _units(gates, "@pre → @value")
    before = gate.vbar("index", 0.72, "pre", source=gates, fill_color=charts.RULE, line_color=None)
    before.level = "underlay"  # An outline on top would hide a thin bar.
    up, product = (_units(charts.source(name, "index", "value")) for name in ("up", "product"))
    gate.xaxis.visible = up.xaxis.visible = False  # The three share the lowest one's.
    product.xaxis.axis_label = _("unit")
    output = charts.bar_chart("gated_output_plot", charts.source("gated_output", "index", "value"))
    output.xaxis.axis_label, output.yaxis.axis_label = _("entry"), _("value")

    scaled = charts.chart(
        "scaled_plot", x=(-2, 2), x_label=_("t, the factor on the input"), y_label=_("output")
    )
    curve = charts.source("scaled", "t", "value", "line")
    charts.rule(scaled)
    scaled.line("t", "line", source=curve, line_color=charts.MUTED, line_dash=[2, 4], line_width=2)
    scaled.line("t", "value", source=curve, line_color=charts.FFN, line_width=2.5)
    return [gate, up, product, output, scaled]
