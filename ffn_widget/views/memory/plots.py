"""The memory view's plots. The table is HTML, which recall.js colours."""

from bokeh.models import BasicTicker
from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.core.toy import D
from ffn_widget.ui import charts
from ffn_widget.ui.charts import GOLD, INK, LINES, MUTED
from ffn_widget.views.memory.widths import COLUMNS
from ffn_widget.views.toy import EXPANSIONS, PLAIN_ACTIVATIONS


def build() -> list[figure]:
    widths = [D * expansion for expansion in EXPANSIONS]
    across = (widths[0] - 3, widths[-1] + 3)
    plot = charts.chart("widths_plot", across, x_label=_("hidden units"), y_label=_("recalled"))
    charts.label_ticks(plot.xaxis, {width: str(width) for width in widths})
    plot.yaxis.ticker = BasicTicker(min_interval=1, desired_num_ticks=3, num_minor_ticks=0)
    charts.rule(plot, vertical=True, name="cursor", line_width=1.5)

    counts = charts.source("widths", *COLUMNS)
    plot.line("width", "commonest", source=counts, line_color=MUTED, line_width=1)
    plot.scatter("width", "unseen", source=counts, marker="x", size=7, line_color=MUTED)
    lines = LINES | {"gelu_tanh": LINES["gelu_tanh"] | {"line_color": GOLD}}  # apart from none
    for activation in PLAIN_ACTIVATIONS:
        plot.line("width", activation, source=counts, **lines[activation])
    dots = plot.scatter("width", "chosen", source=counts, size=7, color=INK)
    charts.hover(plot, dots, "@width: @chosen")

    # Not drawn by Bokeh, but part of its document, where other scripts can read it.
    plot.scatter(0, 0, source=charts.source("recalled", "value", "before"), visible=False)
    fact = charts.picture(
        ["w1_wires", "w2_wires"],
        key="index value",
        units="index value",
        chances="value",
        reach="chances",
    )
    return [fact, plot]
