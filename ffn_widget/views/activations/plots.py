"""The activations view's plots."""

from bokeh.models import AllLabels
from bokeh.plotting import figure

from ffn_widget.common.language import _
from ffn_widget.ui import charts
from ffn_widget.ui.charts import INK, LINES, PAPER, PINK, RULE
from ffn_widget.views.activations.frame import CURVED, facts
from ffn_widget.views.activations.units import LARGEST, REACH, SLOPES, SMALLEST, VALUES, ZERO_ROW


def build() -> list[figure]:
    curves = charts.source("curves", "z", *CURVED, *(f"{name}_slope" for name in CURVED))
    chosen = charts.source("chosen", "z", "value", "slope")
    columns = ("index", "pre", "value", "slope", "relu", "other", "relu_height", "other_height")
    units = charts.source("units", *columns)

    plots, unit = [], _("Unit %(unit)s", unit="@index")
    for column, suffix, y, label in [
        ("value", "", VALUES, _("value")),
        ("slope", "_slope", SLOPES, _("slope")),
    ]:
        plot = _on_z(f"{column}_plot", REACH, y, label)
        plot.line("z", column, source=chosen, line_color=RULE, line_width=8, line_alpha=0.7)
        for name in CURVED:
            plot.line(
                "z", name + suffix, source=curves, name=f"{name}_{column}_line", **LINES[name]
            )
        points = plot.scatter("pre", column, source=units, size=8, fill_color=INK, line_color=PAPER)
        # Without a format, Bokeh gives a small number its significant digits.
        charts.hover(plot, points, f"{unit}: z = @pre, {label} @{column}")
        plots.append(plot)

    gradient = _on_z(
        "gradient_plot", REACH, (ZERO_ROW - 1, LARGEST), _("size"), floor=ZERO_ROW + 1.5
    )
    ticks = {0: "1", -3: "10⁻³", -6: "10⁻⁶", SMALLEST: "≤10⁻⁹", ZERO_ROW: "0"}
    charts.label_ticks(gradient.yaxis, ticks)
    gradient.yaxis.major_label_policy = AllLabels()  # Bokeh would drop the 0 from a low plot.
    points = gradient.scatter(
        "pre", "other_height", source=units, size=8, fill_color=INK, line_color=PAPER
    )
    gradient.scatter(
        "pre", "relu_height", source=units, marker="x", size=9, color=PINK, line_width=1.6
    )
    charts.hover(gradient, points, f"{unit}: ● @other, × @relu")
    for plot in (plots[0], gradient):
        plot.min_border_left = 64  # On a phone, one stands above the other.
    return [*plots, gradient, *_close_ups()]


def _on_z(name: str, x: charts.Extent, y: charts.Extent, y_label: str, floor: float = 0) -> figure:
    plot = charts.chart(name, x=x, y=y, x_label=_("z, before the activation"), y_label=y_label)
    charts.rule(plot, floor)
    charts.rule(plot, vertical=True)
    return plot


def _close_ups() -> list[figure]:
    close_up, known = charts.source("close_up", "z", "phi", "gelu", "error"), facts()
    phi = _on_z("phi_plot", (-4, 4), (-0.05, 1.05), "Φ(z)")
    phi.line("z", "phi", source=close_up, line_color=INK, line_width=2)
    dip = _on_z("dip_plot", (-4, 0.6), (-0.22, 0.22), "GELU(z)")
    dip.line("z", "gelu", source=close_up, **LINES["gelu"])
    dip.scatter([known["lowest_at"]], [known["lowest"]], size=8, color=INK)
    error = _on_z("error_plot", (-4, 4), (-0.55, 0.55), _("error × 1,000"))
    error.line("z", "error", source=close_up, line_color=INK, line_width=2)
    return [phi, dip, error]
