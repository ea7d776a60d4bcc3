"""One row's hidden units on the activation's curve, and the gradient that reaches each."""

import dataclasses
from typing import Any

import numpy as np

from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array
from ffn_widget.core.network import FeedForward
from ffn_widget.ui.frame import Frame, rounded, significant
from ffn_widget.ui.markup import captions

REACH, VALUES, SLOPES = (-6.5, 4.0), (-1.0, 4.3), (-0.25, 1.25)  # the plots' ranges
# Gradients are drawn by their exponent. Exactly 0 has a row of its own, below the smallest.
LARGEST, SMALLEST, ZERO_ROW = 1.5, -9, -12
MOST_POINTS = 256

say = captions("activations")


def shifted(ffn: FeedForward, shift: int, activation: ActivationName) -> FeedForward:
    return dataclasses.replace(ffn, b1=ffn.b1 + shift, activation=activation)


def _gradients(pre: Array, onward: Array, activation: ActivationName) -> Array:
    """For each unit's bias. The loss is the sum of the outputs, so they count as one output."""
    ffn = FeedForward(np.zeros((1, len(pre))), pre, onward[:, None], np.zeros(1), activation)
    return ffn.gradients([0.0], [1.0])["b1"]


def _heights(gradients: Array) -> Any:
    exponents = np.log10(np.maximum(np.abs(gradients), 10.0**SMALLEST))
    return rounded(np.where(gradients == 0, ZERO_ROW, exponents), 1)


def _beyond(values: Any, extent: tuple[float, float]) -> Any:
    return (np.array(values) < extent[0]) | (np.array(values) > extent[1])


def drawn(ffn: FeedForward, x: Array) -> Frame:
    pre, onward, chosen = x @ ffn.w1 + ffn.b1, ffn.w2.sum(axis=1), ACTIVATIONS[ffn.activation]
    rival: ActivationName = "gelu" if ffn.activation == "relu" else ffn.activation
    relu, other = _gradients(pre, onward, "relu"), _gradients(pre, onward, rival)
    z = pre[:MOST_POINTS]
    units = {
        "index": list(range(len(z))),
        "pre": significant(z, 4),
        "value": significant(chosen.value(z)),
        "slope": significant(chosen.slope(z)),
        "relu": significant(relu[:MOST_POINTS]),
        "other": significant(other[:MOST_POINTS]),
        "relu_height": _heights(relu[:MOST_POINTS]),
        "other_height": _heights(other[:MOST_POINTS]),
    }
    aside = _beyond(units["pre"], REACH)
    outside = {
        "value": aside | _beyond(units["value"], VALUES),
        "slope": aside,
        "gradient": aside | (np.array([units["relu_height"], units["other_height"]]) > LARGEST),
    }
    return Frame(
        data={"units": units},
        html={
            **{f"{n}-outside": say.outside(n, int(off.sum())) for n, off in outside.items()},
            "points": say.points(len(z), len(pre)),
            "gradient-key": say.gradient_key(rival),
            "verdict": say.verdict(rival, len(pre), sizes=np.abs(other[relu == 0]).tolist()),
        },
    )
