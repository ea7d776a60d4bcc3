"""A square grid in the first two inputs, pushed through a network."""

from itertools import combinations
from typing import Any

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.network import FeedForward
from ffn_widget.ui.frame import Frame, rounded, span
from ffn_widget.ui.markup import captions
from ffn_widget.views.collapse.rows import ROUNDING

REACH = 3
# Seven lines each way, each of 31 points: (lines, points, 2).
_ACROSS = np.stack(np.meshgrid(*(np.linspace(-1, 1, n) * REACH for n in (31, 7))), axis=-1)
GRID = np.concatenate([_ACROSS, _ACROSS[..., ::-1]])
POINTS = GRID.reshape(-1, 2)

Window = tuple[list[int], dict[str, Any]]  # the two outputs that are drawn, and the plot's ranges

say = captions("collapse")


def in_the_plane(ffn: FeedForward, outputs: list[int]) -> FeedForward:
    """The same network, with its other inputs at 0, and only some of its outputs."""
    return FeedForward(ffn.w1[:2], ffn.b1, ffn.w2[:, outputs], ffn.b2[outputs], ffn.activation)


def images(ffn: FeedForward) -> Array:
    """Where the grid goes. A wide network takes a few points at a time, to spare memory."""
    shares = min(len(POINTS), 1 + len(POINTS) * len(ffn.b1) // 500_000)
    outputs = np.concatenate([ffn(some) for some in np.array_split(POINTS, shares)])
    return outputs.reshape(*GRID.shape[:2], -1)


def window(merged: Array, reached: Array) -> Window:
    """The two outputs in which the merged layers' grids are least squashed, and a square on them.

    `merged` is (networks, 2, outputs), and `reached` holds every image of `POINTS`: (…, outputs).
    """
    pairs = np.array(list(combinations(range(merged.shape[-1]), 2)))
    areas = np.abs(np.linalg.det(merged[..., pairs].swapaxes(1, 2))).min(axis=0)
    outputs = pairs[areas.argmax()].tolist()
    low, high = np.array([(reached[..., n].min(), reached[..., n].max()) for n in outputs]).T
    middle, half = (low + high) / 2, 0.52 * (high - low).max() or 1
    return outputs, {
        f"grid_plot_{axis}": span(m - half, m + half) for axis, m in zip("xy", middle, strict=True)
    }


def pushed(ffn: FeedForward, layers: int, within: Window) -> Frame:
    outputs, ranges = within
    plane = in_the_plane(ffn, outputs)
    two, one = images(plane), plane.collapse()(POINTS).reshape(GRID.shape)
    one = one[:, :: GRID.shape[1] // 2]  # Its lines are straight, so three points draw one.
    shown, other = (two, one) if layers == 2 else (one, two)
    straight = np.linspace(two[:, 0], two[:, -1], GRID.shape[1], axis=1)
    stray, size = float(np.linalg.norm(two - straight, axis=2).max()), np.abs(one).max()
    decimals = 3 - int(np.clip(np.log10(size or 1) // 1, -9, 0))
    return Frame(
        data={
            name: {"xs": rounded(lines[..., 0], decimals), "ys": rounded(lines[..., 1], decimals)}
            for name, lines in {"grid": shown, "other_grid": other}.items()
        },
        props=ranges,
        html={
            "grid-title": say.grid_title(outputs, layers),
            "grid-key": say.grid_key(layers),
            "grid": say.grid(ffn.activation, stray, straight=stray <= ROUNDING * size),
        },
    )
