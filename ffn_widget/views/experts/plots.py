"""The experts view's plots. Three of them have a row for each expert."""

from bokeh.models import BasicTicker
from bokeh.plotting import figure
from bokeh.transform import factor_cmap

from ffn_widget.common.language import _
from ffn_widget.core.toy import D
from ffn_widget.ui import charts
from ffn_widget.views.experts.frame import LIMIT, MAX_EXPERTS

ROWS = (0.5 - MAX_EXPERTS, 0.5)
MARGIN = 32  # the room for an axis's labels


def _scores() -> figure:
    plot = charts.chart("scores_plot", y=ROWS, axes="")
    scores = charts.source("scores", "index", "y", "value", "weight", "state")
    colours = factor_cmap("state", [charts.FFN, charts.RULE], ["runs", "idle"])
    charts.rule(plot, vertical=True)
    plot.hbar("y", 0.7, right="value", source=scores, fill_color=colours, line_color=None)
    rows = plot.hbar("y", 1, -1e6, 1e6, source=scores, fill_color=None, line_color=None)
    tip = _(
        "Expert %(expert)s: score %(score)s, weight %(weight)s",
        expert="@index",
        score="@value",
        weight="@weight",
    )
    charts.hover(plot, rows, tip)
    return plot


def _load() -> figure:
    plot = charts.chart("load_plot", y=ROWS, axes="")
    tokens = charts.source("load", "index", "y", "value", "label")
    plot.hbar("y", 0.7, right="value", source=tokens, fill_color=charts.MUTED, line_color=None)
    charts.label_bars(plot, tokens, "value", "y")
    return plot


def _walk() -> figure:
    plot = charts.chart(
        "walk_plot", x=(-0.02, 1.02), x_label=_("from one input to the other"), y_label=_("output")
    )
    chord, walk = (charts.source(name, "t", "value") for name in ("chord", "walk"))
    plot.line("t", "value", source=chord, line_color=charts.MUTED, line_dash=[2, 4], line_width=2)
    plot.scatter("t", "value", source=walk, size=5, color=charts.FFN)
    return plot


def build() -> list[figure]:
    columns = (-0.5, D - 0.5)
    weighted = charts.chart("weighted_plot", x=columns, y=ROWS, axes="")
    charts.heatmap(weighted, "weighted", LIMIT, "@image{0.000}")
    output = charts.bar_chart("output_plot", charts.source("output", "index", "value"))
    output.x_range.update(start=columns[0], end=columns[1])
    output.yaxis.ticker = BasicTicker(desired_num_ticks=3, num_minor_ticks=0)
    for plot in (weighted, output):
        plot.update(min_border_left=MARGIN, min_border_right=0)
    row = charts.bar_chart("input_plot", charts.source("input", "index", "value"))
    row.y_range.update(start=-(D**0.5), end=D**0.5)  # A normed row cannot reach further.
    for plot in (output, row):
        plot.xaxis.axis_label = _("entry")
    return [_scores(), weighted, _load(), output, _walk(), row]
