"""The collapse view's plots."""

from typing import Any

from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts
from ffn_widget.ui.charts import FFN, INK, MUTED, PAPER
from ffn_widget.ui.frame import rounded
from ffn_widget.views.collapse.frame import WEIGHT_LIMIT
from ffn_widget.views.collapse.grid import GRID, REACH
from ffn_widget.views.collapse.weights import CANVAS


def build() -> list[figure]:
    inputs = charts.bar_chart("input_plot", charts.source("input", "index", "value"))

    units = charts.source("hidden", "index", "value", "pre", "sum")
    tip = _(
        "<b>Unit %(unit)s</b><br>Inputs × weights, plus bias:<br>%(sum)s<br>≈ <b>%(before)s</b><br>"
        "After the activation: <b>%(after)s</b>",
        unit="@index",
        sum="@sum",
        before="@pre{0.000}",
        after="@value{0.000}",
    )
    hidden = charts.bar_chart("hidden_plot", units, tip=tip)
    hidden.vbar("index", 0.72, "pre", source=units, fill_color=None, line_color=MUTED)
    marked = charts.source("marked_bar", "index")
    band: dict[str, Any] = {
        "fill_color": FFN,
        "fill_alpha": 0.2,
        "line_color": None,
        "level": "underlay",
    }
    hidden.vbar("index", 1, 1e6, -1e6, source=marked, **band)

    results = charts.source("output", "index", "value", "other")
    tip = _(
        "Output %(place)s: <b>%(value)s</b><br>The other network: <b>%(other)s</b>",
        place="@index",
        value="@value{0.0000}",
        other="@other{0.0000}",
    )
    output = charts.bar_chart("output_plot", results, tip=tip)
    output.scatter(
        "index",
        "other",
        source=results,
        name="other_marks",
        marker="diamond",
        size=13,
        fill_color=INK,
        line_color=PAPER,
    )
    for plot, across in [
        (inputs, _("entry")),
        (hidden, _("unit")),
        (output, _("entry")),
    ]:
        plot.xaxis.update(axis_label=across, axis_label_standoff=0)
    inputs.update(min_border_left=46)
    inputs.yaxis.update(axis_label=_("value"), axis_label_standoff=2)
    return [inputs, hidden, output, _weights(), *_grids()]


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
