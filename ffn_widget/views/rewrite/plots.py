"""The rewrite view's plot."""

from typing import Any

from bokeh.plotting import figure

from ffn_widget.ui import charts
from ffn_widget.views.rewrite.frame import SIDE


def build() -> list[figure]:
    plot = charts.chart("change_plot", (-0.1, SIDE + 0.1), (-SIDE - 0.1, 0.1), axes="")
    charts.heatmap(plot, "change", limit=1, tip="")
    centred: dict[str, Any] = {"text_align": "center", "text_baseline": "middle", **charts.TEXT}
    plot.text([1], [-1], ["×"], **centred)
    return [plot]
