"""The hand view's rows as bars, which is how the other views draw them."""

from bokeh.plotting import figure

from ffn_widget.ui import charts
from ffn_widget.ui.charts import MUTED


def build() -> list[figure]:
    inputs = charts.bar_chart("input_plot", charts.source("input", "index", "value"))
    units = charts.source("hidden", "index", "value", "pre")
    hidden = charts.bar_chart("hidden_plot", units)
    hidden.vbar("index", 0.72, "pre", source=units, fill_color=None, line_color=MUTED)
    output = charts.bar_chart("output_plot", charts.source("output", "index", "value", "other"))
    for plot in (inputs, output):
        plot.x_range.update(start=0.4, end=2.6)
    return [inputs, hidden, output]
