"""The collapse view's settings and frame."""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import param

from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array
from ffn_widget.core.network import FeedForward
from ffn_widget.core.toy import MAX_EXPANSION, D
from ffn_widget.ui.frame import (
    PRECISE,
    Frame,
    around_zero,
    bar_columns,
    image_columns,
    rounded,
    slots,
    span,
)
from ffn_widget.ui.markup import captions, fixed
from ffn_widget.ui.numbers import parse_row
from ffn_widget.ui.settings import control
from ffn_widget.views import toy

ROUNDING = 1e-9  # Outputs closer than this are the same; rounding leaves far less.
WEIGHT_LIMIT = 0.8  # where the heatmaps reach full colour
WEIGHTS_WIDTH = D * MAX_EXPANSION + 22  # the heatmaps' canvas, in cells
GRID_REACH = 3
# Seven lines each way, each of 31 points: (lines, points, 2).
_ACROSS = np.stack(np.meshgrid(*(np.linspace(-1, 1, n) * GRID_REACH for n in (31, 7))), axis=-1)
GRID = np.concatenate([_ACROSS, _ACROSS[..., ::-1]])
# The grid lies in the first two inputs, with the others at 0.
_GRID_ROWS = np.pad(GRID.reshape(-1, 2), [(0, 0), (0, D - 2)])

say = captions("collapse")


class Settings(toy.ToySettings):
    activation = toy.activation_setting()
    layers = toy.layers_setting()
    expansion = toy.expansion_setting()
    token = toy.token_setting(clears=("row",), replaced_by="row")
    row = param.Array(
        default=None,
        label="Your own row",
        doc=f"{D} numbers to use in place of a token’s row, typed or pasted.",
        metadata=control("area", check=lambda row: tuple(parse_row(row, D))),
    )


def _size(*arrays: Array) -> int:
    return sum(array.size for array in arrays)


def rows(
    sentence: str,
    seed: int,
    row: tuple[float, ...] | None,
    token: int,
    expansion: int,
    activation: ActivationName,
    layers: int,
) -> Frame:
    x = np.array(row) if row else toy.input_rows(sentence, seed)[token]
    ffn = toy.block(seed).ffn(expansion, activation)
    trace, merged = ffn.trace(x), ffn.collapse()
    two, one = trace.output, merged(x)
    shown, other = (two, one) if layers == 2 else (one, two)
    units = D * expansion if layers == 2 else 0
    label, gap = ACTIVATIONS[activation].label, float(np.abs(two - one).max())
    return Frame(
        data={
            "input": bar_columns(x, PRECISE),
            "hidden": {
                **bar_columns(trace.hidden[:units], PRECISE),
                "pre": rounded(trace.pre[:units], PRECISE),
                "sum": _sums(x, seed, units),
                "activation": [label] * units,
            },
            "output": {**bar_columns(shown, PRECISE), "other": rounded(other, PRECISE)},
        },
        props={"hidden_plot_x": slots(D * expansion)},
        html={
            "input": say.input("" if row else sentence.split()[token]),
            "input-key": say.input_key(own=bool(row)),
            "hidden": say.hidden(layers, D * expansion),
            "hidden-key": say.hidden_key(layers, label),
            "no-hidden": say.no_hidden(layers),
            "other": say.other(layers),
            "verdict": say.verdict(
                label,
                gap,
                same=gap < ROUNDING,
                one=_size(merged.w, merged.b),
                two=_size(ffn.w1, ffn.b1, ffn.w2, ffn.b2),
            ),
            "equation": say.equation(layers, label),
        },
    )


def _factor(value: float) -> str:
    return f"({fixed(value)})" if round(value, 2) < 0 else fixed(value)


@lru_cache(maxsize=256)
def _blank_sums(seed: int) -> list[str]:
    """Each unit's weighted sum, written out, with a {} for each input."""
    block = toy.block(seed)
    return [
        " + ".join([*("{}×" + _factor(w) for w in column), _factor(bias)])
        for column, bias in zip(block.w1.T.tolist(), block.b1.tolist(), strict=True)
    ]


def _sums(x: Array, seed: int, units: int) -> list[str]:
    inputs = [_factor(value) for value in x.tolist()]
    return [blank.format(*inputs) for blank in _blank_sums(seed)[:units]]


def _networks(seed: int) -> list[FeedForward]:
    return [toy.block(seed).ffn(e, a) for e in toy.EXPANSIONS for a in toy.PLAIN_ACTIVATIONS]


def axes(sentence: str, seed: int, row: tuple[float, ...] | None) -> Frame:
    """Ranges that hold every state of the main controls, so that none of them moves an axis."""
    x = np.array(row) if row else toy.input_rows(sentence, seed)
    traces = [ffn.trace(x) for ffn in _networks(seed)]
    return Frame(
        props={
            "input_plot_y": around_zero(x),
            "hidden_plot_y": around_zero(traces[-1].pre),
            "output_plot_y": around_zero(*(trace.output for trace in traces)),
        }
    )


def weights(seed: int, expansion: int) -> Frame:
    ffn, width = toy.block(seed).ffn(expansion, "none"), D * expansion
    left = (WEIGHTS_WIDTH - (width + 6 + D)) / 2
    right = left + width + 6
    return Frame(
        data={
            "w1": image_columns(ffn.w1, (left, 12, width, D)),
            "w2": image_columns(ffn.w2.T, (left, 0, width, D)),
            "merged": image_columns(ffn.collapse().w, (right, 6, D, D)),
            "weight_names": {
                "x": [left, left, right, right - 4],
                "y": [20.2, 8.2, 14.2, 9],
                "name": ["W₁", "W₂ᵀ", "W₁W₂", "→"],
            },
        },
        html={"weights": say.weights(D, width)},
    )


def _pushed(network: Callable[[Array], Array], outputs: list[int]) -> Array:
    return network(_GRID_ROWS)[:, outputs].reshape(GRID.shape)


@lru_cache(maxsize=256)
def _grid_window(seed: int) -> tuple[list[int], dict[str, Any]]:
    """The two outputs in which the merged layer's grid is least squashed, and a square on them."""
    merged = np.array([toy.block(seed).ffn(e, "none").collapse().w[:2] for e in toy.EXPANSIONS])
    pairs = map(list, combinations(range(D), 2))
    outputs = max(pairs, key=lambda pair: np.abs(np.linalg.det(merged[..., pair])).min())
    points = np.array([_pushed(ffn, outputs) for ffn in _networks(seed)]).reshape(-1, 2)
    (x, y), half = (points.min(0) + points.max(0)) / 2, 0.52 * np.ptp(points, axis=0).max()
    return outputs, {
        "grid_plot_x": span(x - half, x + half),
        "grid_plot_y": span(y - half, y + half),
    }


def grid(seed: int, expansion: int, activation: ActivationName, layers: int) -> Frame:
    outputs, ranges = _grid_window(seed)
    ffn = toy.block(seed).ffn(expansion, activation)
    two, one = _pushed(ffn, outputs), _pushed(ffn.collapse(), outputs)
    shown, other = (two, one) if layers == 2 else (one, two)
    straight = np.linspace(two[:, 0], two[:, -1], GRID.shape[1], axis=1)
    stray = float(np.linalg.norm(two - straight, axis=2).max())
    label = ACTIVATIONS[activation].label
    return Frame(
        data={
            name: {"xs": rounded(lines[..., 0]), "ys": rounded(lines[..., 1])}
            for name, lines in {"grid": shown, "other_grid": other}.items()
        },
        props=ranges,
        html={
            "grid-title": say.grid_title(outputs, layers),
            "grid-key": say.grid_key(layers),
            "grid": say.grid(label, stray, straight=stray < ROUNDING),
        },
    )


def facts() -> dict[str, Any]:
    d, width = 768, 3072
    return {
        "d": D,
        "gpt2_two": 2 * d * width + width + d,
        "gpt2_one": d * d + d,
        "weight_limit": WEIGHT_LIMIT,
    }
