"""The model view's plot."""

from bokeh.models import CustomJSHover
from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts
from ffn_widget.views.model.frame import LIMIT

# Units run along each line from the top left, and one is a square of side 1.
_UNIT_NUMBER = "return String(Math.floor(-special_vars.y) * value + Math.floor(special_vars.x))"


def build() -> list[figure]:
    plot = charts.chart("units_plot", axes="")
    tip = _("Unit %(unit)s: %(value)s", unit="@dw{custom}", value="@image{0.0}")
    formatters = {"@dw": CustomJSHover(code=_UNIT_NUMBER)}
    charts.heatmap(plot, "all_units", LIMIT, tip, formatters=formatters)
    rings = charts.source("strongest", "x", "y")
    plot.scatter("x", "y", source=rings, size=15, fill_color=None, line_color=charts.INK)
    crosses = charts.source("silenced", "x", "y")
    plot.scatter("x", "y", source=crosses, marker="x", size=22, line_width=2, color=charts.INK)
    return [plot]
