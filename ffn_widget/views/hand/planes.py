"""The input plane with each unit's line, and the same grid after the network."""

import math
from dataclasses import dataclass, replace
from itertools import count, pairwise

import numpy as np
from cachetools.func import lru_cache
from numpy.typing import ArrayLike

from ffn_widget.core.activations import Array
from ffn_widget.core.fitting import one_layer_misses
from ffn_widget.core.network import FeedForward
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions, render
from ffn_widget.views.hand.diagram import short
from ffn_widget.views.hand.network import Forward
from ffn_widget.views.hand.presets import CORNERS, PRESETS, XOR, Row
from ffn_widget.views.toy import PLAIN_ACTIVATIONS

SIDE = 600  # of a plane, in its viewBox
LINES = 7  # of the grid, each way
ROUNDING = 1e-9

_ACROSS = np.array([[(0, at), (1, at)] for at in np.linspace(0, 1, LINES)])
_GRID: Array = np.concatenate([_ACROSS, _ACROSS[..., ::-1]])
_EVEN = np.linspace(0, 1, 25)

say = captions("hand")


@dataclass(frozen=True)
class Window:
    """The square that a plane shows."""

    low: float
    high: float

    @classmethod
    def around(cls, points: ArrayLike) -> "Window":
        """It grows in round steps, so that small changes leave the axes still."""
        reach = float(np.abs(points).max()) * (1 - ROUNDING)
        sizes = (step * 10.0**power for power in count() for step in (1, 2, 3, 4, 6, 8))
        size = next(size for size in sizes if size >= reach)
        return cls(-size, size)

    @classmethod
    def of_input(cls, preset: str, x: Row, reach: float = 0) -> "Window":
        low, high = PRESETS[preset].window
        fits = low <= min(x) and max(x) <= high and not reach
        return cls(low, high) if fits else cls.around([*x, high, reach])

    def place(self, points: ArrayLike) -> Array:
        share = (np.asarray(points, dtype=float) - self.low) / (self.high - self.low)
        placed: Array = share * (SIDE, -SIDE) + (0, SIDE)
        return placed

    def spot(self, point: ArrayLike) -> str:
        return "{:.0f} {:.0f}".format(*self.place(point).tolist())

    def paths(self, lines: ArrayLike) -> list[str]:
        """SVG paths through the points of each line."""
        return [
            "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in _corners(line))
            for line in self.place(lines).tolist()
        ]

    def grid(self) -> Array:
        """The two ends of each line: (lines, 2, 2)."""
        return self.low + (self.high - self.low) * _GRID


def _corners(points: list[list[float]]) -> list[list[float]]:
    """The points without those that are no detour, which would only lengthen the page."""
    kept = points[:1]
    for point, after in pairwise(points[1:]):
        if math.dist(kept[-1], point) + math.dist(point, after) > math.dist(kept[-1], after) + 0.02:
            kept.append(point)
    return [*kept, points[-1]]


def _along(ffn: FeedForward, ends: Array) -> Array:
    """Points along each line, with every place where a unit switches: (lines, points, 2)."""
    start, end = (ends @ ffn.w1 + ffn.b1).swapaxes(0, 1)
    switches = np.divide(start, start - end, out=np.zeros_like(start), where=start * end < 0)
    even = np.broadcast_to(_EVEN, (len(ends), len(_EVEN)))
    shares = np.sort(np.hstack([even, switches]))[..., None]
    points: Array = ends[:, :1] + shares * (ends[:, 1:] - ends[:, :1])
    return points


def _pushed(ffn: FeedForward, points: Array) -> Array:
    return ffn(points.reshape(-1, 2)).reshape(points.shape)


def grid_points(ffn: FeedForward, window: Window) -> Array:
    return _along(ffn, window.grid()).reshape(-1, 2)


def _on_side(w: Array, b: float, window: Window) -> tuple[list[Array], list[Array]]:
    """The part of the window where a unit's sum is above 0, and the ends of its line."""
    low, high = window.low, window.high
    square = np.array([(low, low), (high, low), (high, high), (low, high), (low, low)])
    side, line = [], []
    for (a, at_a), (z, at_z) in pairwise(zip(square, square @ w + b, strict=True)):
        if at_a > 0:
            side.append(a)
        if (at_a > 0) != (at_z > 0):
            line.append(a + (z - a) * at_a / (at_a - at_z))
            side.append(line[-1])
    return side, line


def _sides(ffn: FeedForward, window: Window) -> list[tuple[list[Array], list[Array]]]:
    return [_on_side(w, b, window) for w, b in zip(ffn.w1.T, ffn.b1, strict=True)]


def _number_at(line: list[Array], w: Array, unit: int, window: Window) -> str:
    """On the unit's side of its line, and at its own distance along it, since lines may meet."""
    start, end = sorted(window.place(line).tolist(), key=lambda point: point[::-1])
    share = (0.12, 0.88, 0.24, 0.76)[unit % 4] + 0.03 * (unit // 4)
    angle = math.atan2(-w[1], w[0])
    spot = np.add(start, share * np.subtract(end, start))
    spot += 30 * np.array([math.cos(angle), math.sin(angle)])
    return "{:.0f} {:.0f}".format(*spot.clip(22, SIDE - 22))


@lru_cache(maxsize=64)
def _outlines(ffn: FeedForward, window: Window) -> Array:
    """All that the output plane must hold, whichever way the toggles are set."""
    lines = [line for _, line in _sides(ffn, window) if line]
    points = _along(ffn, np.array([*window.grid(), *lines]))
    return np.array([_pushed(replace(ffn, activation=a), points) for a in PLAIN_ACTIVATIONS])


def _is_affine(ffn: FeedForward, window: Window) -> bool:
    points = grid_points(ffn, window)
    outputs = ffn(points)
    misses = one_layer_misses(points, outputs)
    return bool(np.abs(misses).max() <= ROUNDING * max(1, np.abs(outputs).max()))


@remembered(megabytes=2)  # Dragging x changes none of this.
def _drawn(ffn: FeedForward, layers: int, inner: Window, outer: Window) -> dict[str, str]:
    sides = _sides(ffn, inner) if layers == 2 else []
    lines = np.array([*inner.grid(), *(line for _, line in sides if line)])
    before, after = inner.paths(lines), outer.paths(_pushed(ffn, _along(ffn, lines)))
    switches = iter(zip(before[2 * LINES :], after[2 * LINES :], strict=True))
    units = []
    for unit, (side, line) in enumerate(sides):
        drawn, image = next(switches) if line else ("", "")
        units.append(
            {
                "side": side and inner.paths([side])[0] + "Z",
                "line": drawn,
                "at": line and _number_at(line, ffn.w1[:, unit], unit, inner),
                "image": image,
            }
        )
    always = [unit for unit, (side, line) in enumerate(sides, 1) if side and not line]
    never = [unit for unit, (side, _) in enumerate(sides, 1) if not side]

    def plane(name: str, window: Window, paths: list[str]) -> str:
        return render(
            "views/hand/plane.html",
            name=name,
            window=window,
            grid="".join(dict.fromkeys(paths[: 2 * LINES])),
            units=units,
            switches=ffn.activation != "none",
            short=short,
        )

    return {
        "input-plane": plane("x", inner, before),
        "output-plane": plane("y", outer, after),
        "input-key": say.input_key(ffn.activation, layers),
        "planes": say.planes(ffn.activation, layers, _is_affine(ffn, inner), always, never),
    }


def planes(preset: str, run: Forward, reach: float, backward: bool, target: Row) -> Frame:
    x = run.x
    two, one = (run.weights.network(each) for each in (run.activation, "none"))
    shown, other = (two, one) if run.layers == 2 else (one, two)
    inner = Window.of_input(preset, x, reach)
    is_xor = preset == "challenge" or (preset == "xor" and run.weights.are_those_of(preset))
    corners = list(zip(CORNERS, XOR, strict=True)) if is_xor else []
    marked = np.array([two(x), one(x), *(shown(c) for c, _ in corners), *[target] * backward])
    outer = Window.around([np.abs(_outlines(one, inner)).max(), np.abs(marked).max()])
    apart = outer.spot(other(x)) != outer.spot(shown(x))
    return Frame(
        html={
            **_drawn(shown, run.layers, inner, outer),
            "input-marks": say.marks("x", inner.spot(x), [(inner.spot(c), v) for c, v in corners]),
            "output-marks": say.marks(
                "y",
                outer.spot(shown(x)),
                [(outer.spot(shown(corner)), value) for corner, value in corners],
                other=apart and outer.spot(other(x)),
                target=backward and outer.spot(target),
            ),
            "output-key": say.output_key(run.layers, apart, backward),
        }
    )
