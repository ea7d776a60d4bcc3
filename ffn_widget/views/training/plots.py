"""The training view's plots."""

from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts
from ffn_widget.ui.charts import INK, LINES
from ffn_widget.views.training.frame import LOSS_EXPONENTS
from ffn_widget.views.training.runs import NETWORKS, STEPS


def build() -> list[figure]:
    examples = charts.source("examples", "x", "y", "target", "marker", "size", "stroke")
    fits = []
    for kind in NETWORKS:
        plot = charts.chart(f"{kind}_plot", x=(-1.6, 1.6), axes="")
        charts.heatmap(plot, f"{kind}_map", limit=1.5, tip="")
        plot.scatter(
            "x", "y", size="size", marker="marker", line_width="stroke", source=examples, color=INK
        )
        fit = charts.source(f"{kind}_line", "x", "y")
        plot.line("x", "y", source=fit, line_color=LINES[kind]["line_color"], line_width=2.5)
        fits.append(plot)

    low, high = LOSS_EXPONENTS
    loss = charts.chart(
        "loss_plot",
        x=(-0.2, len(STEPS) - 0.6),
        y=(low - 0.3, high + 0.3),
        x_label=_("step, unevenly spaced"),
        y_label=_("loss, on a log scale"),
    )
    charts.label_ticks(loss.xaxis, {i: str(step) for i, step in enumerate(STEPS) if i % 2 == 0})
    charts.label_ticks(loss.yaxis, {low: "≤0.0001", -2: "0.01", 0: "1", high: "≥10"})
    columns = [kind + part for kind in NETWORKS for part in ("", "_low", "_high", "_text")]
    curves = charts.source("losses", "index", "step", *columns)
    for kind in NETWORKS:
        band = {"fill_color": LINES[kind]["line_color"], "fill_alpha": 0.13}
        loss.varea("index", f"{kind}_low", f"{kind}_high", source=curves, **band)
        loss.line("index", kind, source=curves, **LINES[kind])
    charts.rule(loss, vertical=True, name="cursor", line_color=charts.MUTED, line_width=1.5)
    return [*fits, loss]
