"""Bokeh parts in the lesson's look. Titles and legends are HTML, which wraps on a phone."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from bokeh.document import Document
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    FactorRange,
    FixedTicker,
    HoverTool,
    LinearColorMapper,
    NoOverlap,
    Range1d,
)
from bokeh.models.annotations.geometry import Span
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from bokeh.plotting import figure
from bokeh.transform import transform

from ffn_widget.ui.frame import NO_IMAGE, compact

# Stand-ins. The browser swaps each for the stylesheet's colour of that name, in the current theme.
_COLOURS = (
    "ink", "muted", "rule", "paper", "track", "positive", "negative",
    "ffn", "tint", "attention", "gold", "slate", "pink",
)  # fmt: skip
INK, MUTED, RULE, PAPER, TRACK, POSITIVE, NEGATIVE, FFN, TINT, ATTENTION, GOLD, SLATE, PINK = (
    f"#c0104{index:x}" for index in range(len(_COLOURS))
)
FONT = "var(--font)"
TEXT: dict[str, Any] = {"text_font": {"value": FONT}, "text_font_size": "12px", "text_color": INK}

# Each activation keeps its colour and its dashes in every plot. figures.css has the legend's keys.
LINES: dict[str, dict[str, Any]] = {
    name: {"line_color": colour, "line_dash": dashes, "line_width": 2}
    for names, colour, dashes in [
        ("relu", PINK, [7, 4]),
        ("gelu", GOLD, []),
        ("gelu_tanh none", INK, [2, 4]),
        ("silu swiglu", SLATE, [10, 3, 3, 3]),
    ]
    for name in names.split()
}

Extent = tuple[float, float]


def chart(
    name: str,
    x: Extent = (0, 1),
    y: Extent | Sequence[str] = (0, 1),
    x_label: str | None = None,
    y_label: str | None = None,
    axes: str = "xy",
    **options: Any,
) -> figure:
    """An empty plot that fills the element `data-plot=name`. Its ranges are name_x and name_y."""
    y_range = FactorRange(*y) if isinstance(y, list) else _range(y, f"{name}_y")
    plot = figure(
        name=name,
        x_range=_range(x, f"{name}_x"),
        y_range=y_range,
        x_axis_label=x_label,
        y_axis_label=y_label,
        x_axis_location="below" if "x" in axes else None,
        y_axis_location="left" if "y" in axes else None,
        sizing_mode="stretch_both",
        tools="",
        toolbar_location=None,
        context_menu=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        min_border=6 if axes else 0,
        **options,
    )
    plot.center = []  # no grid
    if "y" in axes:
        plot.min_border_left = 50 if y_label else 32  # room for any tick, so the frame holds still
    for axis in plot.axis:
        axis.update(
            axis_line_color=None,
            minor_tick_line_color=None,
            major_tick_line_color=MUTED,
            major_tick_in=0,
            major_tick_out=3,
            major_label_standoff=3,
            major_label_policy=NoOverlap(min_distance=1),
            major_label_text_color=MUTED,
            major_label_text_font=FONT,
            major_label_text_font_size="12px",
            axis_label_text_color=MUTED,
            axis_label_text_font=FONT,
            axis_label_text_font_size="12px",
            axis_label_text_font_style="normal",
        )
        if isinstance(axis.ticker, BasicTicker):
            axis.ticker.desired_num_ticks = 5
    return plot


def _range(extent: Sequence[Any], name: str) -> Range1d:
    return Range1d(start=extent[0], end=extent[1], name=name)


def source(name: str, *columns: str, glides: bool = False) -> ColumnDataSource:
    """An empty source, for frames to fill. One that `glides` moves from each frame to the next."""
    return ColumnDataSource({column: [] for column in columns}, name=name, tags=["glides"] * glides)


def rule(plot: figure, at: float = 0, vertical: bool = False, **style: Any) -> None:
    line = {"line_color": RULE, "level": "underlay", **style}
    plot.add_layout(Span(location=at, dimension="height" if vertical else "width", **line))


def label_ticks(axis: Any, labels: Mapping[Any, str]) -> None:
    axis.ticker = FixedTicker(ticks=list(labels))
    axis.major_label_overrides = dict(labels)


def by_sign(column: str) -> Any:
    return transform(column, LinearColorMapper(palette=[NEGATIVE, POSITIVE], low=-1, high=1))


def picture(weights: Sequence[str], **sources: str) -> figure:
    """The plot behind a picture of a network (page/picture.html), which the script fills.

    It holds the sources that the picture reads: those of `weights`, and others with their columns.
    """
    read = [source(name, *columns.split()) for name, columns in sources.items()]
    read += [source(name, "weights", "typical") for name in weights]
    plot = chart("network_plot", y=(1, 0), axes="", tags=[*read, source("wires")])

    bodies = source("drawn_bodies", "xs", "ys", "opacity", "edge")
    idle: dict[str, Any] = {"line_color": FFN, "line_alpha": "edge", "line_dash": [2, 4]}
    plot.patches("xs", "ys", source=bodies, fill_color=TINT, fill_alpha="opacity", **idle)

    curve, colour = ("x0", "y0", "x1", "y1", "cx0", "cy0", "cx1", "cy1"), by_sign("sign")
    wires = source("drawn_wires", *curve, "sign", "shade", "width")
    plot.bezier(*curve, source=wires, color=colour, alpha="shade", line_width="width")

    across = ("left", "right", "zero", "end", "outline")
    bars = source("drawn_bars", *across, "top", "bottom", "sign", "opacity", "ink")
    bar = partial(plot.quad, top="top", bottom="bottom", source=bars, line_color=None)
    bar("left", "right", fill_color=TRACK, fill_alpha="opacity")
    bar("zero", "end", fill_color=colour, fill_alpha="opacity")
    bar("zero", "outline", fill_color=None, line_color=INK, line_alpha="ink", name="outlines")
    for renderer in plot.renderers:  # Nothing is selected, so these would be computed in vain.
        renderer.update(nonselection_glyph=None, muted_glyph=None)
    return plot


def bar_chart(name: str, rows: ColumnDataSource) -> figure:
    """The column `value` as bars. Pointing anywhere above or below a bar shows its number."""
    plot = chart(name, x=(-0.6, 7.6), y=(-1, 1))
    plot.xaxis.ticker = BasicTicker(min_interval=1, desired_num_ticks=5, num_minor_ticks=0)
    rule(plot)
    plot.vbar("index", 0.72, "value", source=rows, fill_color=by_sign("value"), line_color=None)
    columns = plot.vbar(
        "index", 1, 1e6, -1e6, source=rows, fill_color=None, line_color=None, level="underlay"
    )
    hover(plot, columns, "@index: @value{0.000}")
    return plot


def label_bars(plot: figure, rows: ColumnDataSource, end: str, height: str) -> None:
    """The column `label`, just past the end of each lying bar."""
    plot.text(end, height, "label", source=rows, x_offset=5, text_baseline="middle", **TEXT)


def hover(plot: figure, renderer: "GlyphRenderer[Any]", tip: str, **options: Any) -> None:
    tool = HoverTool(
        renderers=[renderer],
        tooltips=f'<div style="max-width: 210px; font: 13px/1.4 {FONT}">{tip}</div>',
        point_policy="follow_mouse",
        attachment="vertical",
        **options,
    )
    plot.add_tools(tool)


def heatmap(plot: figure, name: str, limit: float, tip: str = "@image{0.00}", **tool: Any) -> None:
    """A matrix, clear at 0 and at full colour from ±limit on. Its mapper is name_colours."""
    strengths = [f"{round(255 * step / 20):02x}" for step in range(21)]
    palette = [NEGATIVE + s for s in strengths[:0:-1]] + [POSITIVE + s for s in strengths]
    colours = LinearColorMapper(palette=palette, low=-limit, high=limit, name=f"{name}_colours")
    cells = source(name, *NO_IMAGE)
    style: dict[str, Any] = {"color_mapper": colours}  # Bokeh's types do not know this one.
    image = plot.image("image", "x", "y", "dw", "dh", source=cells, **style)
    plot.block("x", "y", "dw", "dh", source=cells, fill_color=None, line_color=RULE)
    if tip:
        hover(plot, image, tip, **tool)


def serialise(view: str, plots: Sequence[figure]) -> dict[str, Any]:
    """The plots as a Bokeh document for the browser, the same in every process."""
    document = Document()
    for plot in plots:
        document.add_root(plot)
    content: dict[str, Any] = dict(document.to_json(deferred=False))
    content.pop("defs", None)  # the classes of whatever else this process has imported
    ids: dict[str, int] = {}
    text = re.sub(
        r'"id":"([^"]+)"',
        lambda found: f'"id":"{view}{ids.setdefault(found[1], len(ids))}"',
        compact(content),
    )
    text = re.sub(r"#c0104([\da-f])", lambda found: f"var(--{_COLOURS[int(found[1], 16)]})", text)
    shown = {
        plot.name: sorted(model.name for model in plot.references() if model.name) for plot in plots
    }
    return {"document": json.loads(text), "models": shown}
