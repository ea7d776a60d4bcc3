"""The weights, for the picture's wires and as heatmaps, with one unit's column and row marked."""

from typing import Any

import numpy as np

from ffn_widget.common.language import N_
from ffn_widget.core.network import FeedForward, Linear
from ffn_widget.ui.frame import (
    Frame,
    bar_columns,
    image_columns,
    rounded,
    significant,
    weight_columns,
)
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import Options, choice
from ffn_widget.views.own import DRAWN_NUMBERS, DRAWN_UNITS

SIDE = 8  # inputs and outputs that are drawn
CANVAS = DRAWN_UNITS + 22  # cells across
_DECIMALS = 4  # enough to recompute an output from the tables

say = captions("collapse")


def unit_options(width: int) -> Options:
    return Options({"": N_("none")} | {n: str(n) for n in range(min(width, DRAWN_UNITS))}, "")


def unit_setting(options: Any) -> Any:
    return choice(
        N_("Marked unit"), options, doc=N_("The hidden unit to mark in the weights."), kind="select"
    )


def _left(units: int) -> float:
    return (CANVAS - (units + 6 + SIDE)) / 2


def matrices(ffn: FeedForward, merged: Linear, limit: float) -> Frame:
    """`limit` is where the heatmaps reach full colour."""
    w1, w2 = ffn.w1[:SIDE, :DRAWN_UNITS], ffn.w2[:DRAWN_UNITS, :SIDE].T
    product, units = merged.w[:SIDE, :SIDE], w1.shape[1]
    left = _left(units)
    right = left + units + 6
    places = {"w1": (w1, left, 20), "w2": (w2, left, 8), "merged": (product, right, 14)}
    limit = significant(limit, 1)[0]
    wires = {
        "w1_wires": ffn.w1[:DRAWN_NUMBERS, :DRAWN_UNITS],
        "w2_wires": ffn.w2[:DRAWN_UNITS, :DRAWN_NUMBERS],
        "merged_wires": merged.w[:DRAWN_NUMBERS, :DRAWN_NUMBERS],
    }
    return Frame(
        data={
            **{name: weight_columns(w, digits=6) for name, w in wires.items()},
            **{
                name: image_columns(w, (x, top - len(w), w.shape[1], len(w)), _DECIMALS)
                for name, (w, x, top) in places.items()
            },
            "weight_names": {
                "x": [left, left, right, right - 4],
                "y": [20.2, 8.2, 14.2, 9],
                "name": ["W₁", "W₂ᵀ", "W₁W₂", "→"],
            },
            "b1": bar_columns(ffn.b1[:units], _DECIMALS),
            "b2": bar_columns(ffn.b2[:DRAWN_NUMBERS], _DECIMALS)
            | {"merged": rounded(merged.b[:DRAWN_NUMBERS], _DECIMALS)},
        },
        props={f"{name}_colours": {"low": -limit, "high": limit} for name in places},
        html={
            "weights": say.weights(
                len(ffn.w1), *ffn.w2.shape, whole=w1.size + w2.size == ffn.w1.size + ffn.w2.size
            ),
            "weights-key": say.weights_key(limit),
        },
    )


def marks(d: int, width: int, outputs: int, unit: int | str) -> Frame:
    chosen = [unit] if isinstance(unit, int) else []
    heights = np.minimum([d, outputs], SIDE)[: 2 * len(chosen)]
    return Frame(
        data={
            "marked_weights": {
                "x": 2 * [_left(min(width, DRAWN_UNITS)) + n for n in chosen],
                "y": (np.array([20, 8])[: len(heights)] - heights).tolist(),
                "height": heights.tolist(),
            },
        },
        html={"marked": say.marked(unit)},
    )
