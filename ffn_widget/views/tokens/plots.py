"""The tokens view's plots."""

from bokeh.plotting import figure

from ffn_widget.ui import charts
from ffn_widget.views.tokens.frame import LIMIT


def build() -> list[figure]:
    plots = []
    for name in ("attention", "ffn"):
        plot = charts.chart(f"{name}_plot", axes="")
        moves = charts.source(name, "index", "value", "label")
        plot.hbar("index", 0.7, right="value", source=moves, color=charts.FFN)
        charts.label_bars(plot, moves, "value", "index")
        plots.append(plot)
    for name in ("x", "hidden", "y", "convolved"):
        plot = charts.chart(f"{name}_rows_plot", axes="")
        charts.heatmap(plot, f"{name}_rows", LIMIT)
        plots.append(plot)
    return plots
