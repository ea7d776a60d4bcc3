"""One row through two layers and through one: the bars, the working and the verdict."""

import math
from functools import lru_cache

import numpy as np

from ffn_widget.common.language import _
from ffn_widget.core.activations import Array
from ffn_widget.core.network import FeedForward, Linear, Trace
from ffn_widget.ui.frame import PRECISE, Frame, bar_columns, rounded, slots
from ffn_widget.ui.markup import captions
from ffn_widget.views.own import DRAWN_NUMBERS, DRAWN_UNITS

ROUNDING = 1e-11  # of the terms that are added. A smaller gap is none; float64 leaves far less.
_LONGEST_SUM = 16  # terms that a tooltip writes out

say = captions("collapse")


def unlayered(x: Array, merged: Linear) -> Trace:
    """One layer has no hidden units."""
    return Trace(x, x[:0], x[:0], merged(x))


def _counted(*biases: Array) -> int:
    """A layer without a bias is held with a bias of zeros, and those are no parameters."""
    return sum(bias.size for bias in biases if bias.any())


def compared(
    ffn: FeedForward, merged: Linear, x: Array, layers: int, name: str, origin: str
) -> Frame:
    trace, width = ffn.trace(x), len(ffn.w2)
    two, one = trace.output, merged(x)
    shown, other = (two, one) if layers == 2 else (one, two)
    units = min(width, DRAWN_UNITS) if layers == 2 else 0
    gap = float(np.abs(two - one).max())
    terms = np.abs(trace.pre).max() * np.abs(ffn.w2[:, 0]).max() + np.abs(one).max()
    return Frame(
        data={
            "input": bar_columns(x[:DRAWN_NUMBERS], PRECISE),
            "hidden": {
                **bar_columns(trace.hidden[:units], PRECISE),
                "pre": rounded(trace.pre[:units], PRECISE),
                "sum": _sums(x, ffn.w1[:, :units], ffn.b1[:units]),
            },
            "output": {
                **bar_columns(shown[:DRAWN_NUMBERS], PRECISE),
                "other": rounded(other[:DRAWN_NUMBERS], PRECISE),
            },
        },
        props={"hidden_plot_x": slots(min(width, DRAWN_UNITS))},
        html={
            "input": say.input(name, origin),
            "input-key": say.input_key(origin),
            "hidden": say.hidden(layers, width),
            "hidden-key": say.hidden_key(layers, ffn.activation),
            "no-hidden": say.no_hidden(layers),
            "other": say.other(layers),
            "verdict": say.verdict(
                ffn.activation,
                gap,
                same=gap <= ROUNDING * terms,
                unbent=np.abs(trace.hidden - trace.pre).max() <= ROUNDING * terms,
                one=merged.w.size + _counted(merged.b),
                two=ffn.w1.size + ffn.w2.size + _counted(ffn.b1, ffn.b2),
                layers=layers,
            ),
            "equation": say.equation(layers, ffn.activation),
        },
    )


@lru_cache(maxsize=30_000)  # 4 MB, and about every weight that has four decimals
def _factor(value: float) -> str:
    return f"(−{-value:.12g})" if value < 0 else f"{value:.12g}"


def _sums(x: Array, w1: Array, b1: Array) -> list[str]:
    """Each unit's weighted sum, with enough decimals that its terms give its value to 0.001."""
    if len(x) > _LONGEST_SUM:
        return [_("%(count)s products, and the bias", count=f"{len(x):,}")] * len(b1)
    reach = np.abs(x).sum() + np.abs(w1).sum(axis=0).max(initial=0) + 1
    decimals = math.ceil(math.log10(reach / 2)) + 3

    def factors(values: Array) -> list[str]:
        return list(map(_factor, (np.round(values, decimals) + 0.0).ravel().tolist()))

    blank = " + ".join([*(f"{each}×{{}}" for each in factors(x)), "{}"])
    weights, step = factors(np.column_stack([w1.T, b1])), len(x) + 1
    return [blank.format(*weights[at : at + step]) for at in range(0, len(weights), step)]
