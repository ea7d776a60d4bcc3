"""One row through two layers and through one: the bars, their labels and the verdict."""

import numpy as np

from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.network import FeedForward, Linear, Trace
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import PRECISE, Frame, bar_columns, rounded
from ffn_widget.ui.markup import captions
from ffn_widget.views.own import DRAWN_NUMBERS, DRAWN_UNITS

ROUNDING = 1e-11  # of the terms that are added. A smaller gap is none; float64 leaves far less.
_MOST_PRINTED = 12  # outputs that have room for their numbers

say = captions("collapse")


def unlayered(x: Array, merged: Linear) -> Trace:
    """One layer has no hidden units."""
    return Trace(x, x[:0], x[:0], merged(x))


def _counted(*biases: Array) -> int:
    """A layer without a bias is held with a bias of zeros, and those are no parameters."""
    return sum(bias.size for bias in biases if bias.any())


@remembered(megabytes=2)
def _labels(layers: int, width: int, activation: ActivationName) -> dict[str, str]:
    """What the picture says whatever the row is."""
    return {
        "layers": say.layers(layers, width, activation),
        "folded": say.folded(layers, min(width, DRAWN_UNITS)),
        "outputs-head": say.outputs_head(layers),
        "other": say.other(layers),
        "explained": say.explained(layers, activation),
        "equation": say.equation(layers, activation),
    }


def compared(
    ffn: FeedForward, merged: Linear, x: Array, layers: int, name: str, origin: str
) -> Frame:
    trace, width = ffn.trace(x), len(ffn.w2)
    two, one = trace.output, merged(x)
    shown, other = (two, one) if layers == 2 else (one, two)
    units = min(width, DRAWN_UNITS) if layers == 2 else 0
    gap = float(np.abs(two - one).max())
    terms = np.abs(trace.pre).max() * np.abs(ffn.w2[:, 0]).max() + np.abs(one).max()
    agree = np.abs(two - one) <= ROUNDING * terms
    pairs = zip(two.tolist(), one.tolist(), agree.tolist(), strict=True)
    printed = list(pairs) if len(two) <= _MOST_PRINTED else []
    decimals = 2 if 0.1 <= np.abs([two, one]).max() < 100 else None
    return Frame(
        data={
            "input": bar_columns(x[:DRAWN_NUMBERS], PRECISE),
            "hidden": {
                **bar_columns(trace.hidden[:units], PRECISE),
                "pre": rounded(trace.pre[:units], PRECISE),
            },
            "output": {
                **bar_columns(shown[:DRAWN_NUMBERS], PRECISE),
                "other": rounded(other[:DRAWN_NUMBERS], PRECISE),
            },
        },
        html={
            "input": say.input(name, origin),
            "input-key": say.input_key(origin),
            **_labels(layers, width, ffn.activation),
            "outputs": say.outputs(printed, decimals),
            "verdict": say.verdict(
                ffn.activation,
                gap,
                same=agree.all(),
                unbent=np.abs(trace.hidden - trace.pre).max() <= ROUNDING * terms,
                one=merged.w.size + _counted(merged.b),
                two=ffn.w1.size + ffn.w2.size + _counted(ffn.b1, ffn.b2),
            ),
        },
    )
