"""The collapse view's plots."""

from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

from ffn_widget.ui import charts
from ffn_widget.ui.charts import FFN, INK, MUTED
from ffn_widget.ui.frame import rounded
from ffn_widget.views.collapse.frame import WEIGHT_LIMIT
from ffn_widget.views.collapse.grid import GRID, REACH
from ffn_widget.views.collapse.weights import CANVAS


def build() -> list[figure]:
    network = charts.picture(
        ["w1_wires", "w2_wires", "merged_wires"],
        input="index value",
        hidden="index value pre",
        output="index value other",
        reach="input hidden output",
    )
    return [network, _weights(), *_grids()]


def _weights() -> figure:
    plot = charts.chart("weights_plot", x=(0, CANVAS), y=(-1, 24), axes="")
    for name in ("w1", "w2", "merged"):
        charts.heatmap(plot, name, WEIGHT_LIMIT, "@image{0.0000}")
    marked = charts.source("marked_weights", "x", "y", "height")
    plot.block("x", "y", 1, "height", source=marked, fill_color=None, line_color=INK, line_width=2)
    plot.text(
        "x", "y", "name", source=charts.source("weight_names", "x", "y", "name"), **charts.TEXT
    )
    return plot


def _grids() -> list[figure]:
    reach = (-1.2 * REACH, 1.2 * REACH)
    square = charts.chart("square_plot", x=reach, y=reach)
    ends = GRID[:, [0, -1]]
    lines = ColumnDataSource({"xs": rounded(ends[..., 0]), "ys": rounded(ends[..., 1])})
    square.multi_line("xs", "ys", source=lines, line_color=FFN, line_width=1.8)

    pushed = charts.chart("grid_plot")
    other, shown = charts.source("other_grid", "xs", "ys"), charts.source("grid", "xs", "ys")
    pushed.multi_line("xs", "ys", source=other, line_color=MUTED, line_dash=[2, 3])
    pushed.multi_line("xs", "ys", source=shown, line_color=FFN, line_width=1.8)
    return [square, pushed]
