"""The tokens view's plots."""

from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts
from ffn_widget.views.tokens.frame import LIMIT


def build() -> list[figure]:
    plots = [
        charts.picture(["w1_wires", "w2_wires"], input="value", hidden="value", change="value")
    ]
    for name, colour in [("attention", charts.ATTENTION), ("ffn", charts.FFN)]:
        plot = charts.chart(f"{name}_plot", axes="")
        moves = charts.source(name, "index", "value", "longest", "label")
        # Its outline keeps even the smallest move in sight.
        plot.hbar("index", 0.6, right="value", source=moves, color=colour, line_width=2)
        rows = plot.hbar("index", 1, -1e6, 1e6, source=moves, fill_color=None, line_color=None)
        charts.hover(
            plot,
            rows,
            _("Token %(token)s moves by %(distance)s", token="@index", distance="@value"),
        )
        charts.label_bars(plot, moves, "longest", "index")
        plots.append(plot)
    for name in ("x", "hidden", "y", "convolved"):
        plot = charts.chart(f"{name}_rows_plot", axes="")
        charts.heatmap(plot, f"{name}_rows", LIMIT)
        plots.append(plot)
    return plots
