"""The parameters view's plots."""

from typing import Any

from bokeh.plotting import figure
from bokeh.transform import factor_cmap

from ffn_widget.common.language import translated
from ffn_widget.ui import charts
from ffn_widget.views.parameters.frame import GROUPS


def build() -> list[figure]:
    groups, plots = list(map(translated, GROUPS.values())), []
    for name in ("block_shares", "model_shares"):
        plot = charts.chart(f"{name}_plot", x=(0, 1.3), y=groups[::-1], axes="y")
        plot.yaxis.update(major_tick_line_color=None, major_label_text_color=charts.INK)
        shares = charts.source(name, "group", "share", "used", "label")
        colours = factor_cmap("group", [charts.FFN, charts.ATTENTION, *[charts.MUTED] * 2], groups)
        bar: dict[str, Any] = {"source": shares, "fill_color": colours, "line_color": None}
        plot.hbar("group", 0.66, right="share", fill_alpha=0.3, **bar)
        plot.hbar("group", 0.66, right="used", **bar)
        charts.label_bars(plot, shares, "share", "group")
        plots.append(plot)
    return plots
