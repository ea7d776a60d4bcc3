"""The rewrite view's plot."""

from typing import Any

from bokeh.plotting import figure

from ffn_widget.ui import charts
from ffn_widget.views.rewrite.frame import GAP


def build() -> list[figure]:
    plot = charts.chart("change_plot", axes="")
    for name in ("key", "value", "change"):
        charts.heatmap(plot, name, limit=1, tip="")
    centred: dict[str, Any] = {"text_align": "center", "text_baseline": "middle", **charts.TEXT}
    plot.text([-GAP - 0.3], [GAP + 0.3], ["×"], **centred)
    return [plot]
