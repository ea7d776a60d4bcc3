"""The rewrite view's plot."""

from bokeh.plotting import figure

from ffn_widget.ui import charts


def build() -> list[figure]:
    plot = charts.chart("change_plot", axes="")
    for name in ("key", "value", "change"):
        charts.heatmap(plot, name, limit=1, tip="")
    return [plot]
