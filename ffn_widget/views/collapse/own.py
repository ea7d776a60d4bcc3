"""The collapse view of a learner's own network."""

import dataclasses
from functools import cached_property

import numpy as np
import param

from ffn_widget.core.activations import ACTIVATIONS, ActivationName
from ffn_widget.core.network import FeedForward, Trace
from ffn_widget.ui.frame import Frame, reach_columns
from ffn_widget.ui.view import Part, View
from ffn_widget.views import toy
from ffn_widget.views.collapse import frame, grid, rows, weights
from ffn_widget.views.own import DRAWN_NUMBERS, DRAWN_UNITS, OwnNetwork


class Parts:
    def __init__(self, own: OwnNetwork) -> None:
        self._own = own

    def _ffn(self, activation: ActivationName) -> FeedForward:
        ffn: FeedForward = dataclasses.replace(self._own.ffn, activation=activation)
        return ffn

    @cached_property
    def _window(self) -> grid.Window:
        first = list(range(min(len(self._own.ffn.b2), weights.SIDE)))
        planes = [grid.in_the_plane(self._ffn(name), first) for name in ACTIVATIONS]
        return grid.window(planes[0].collapse().w[None], np.array([grid.images(p) for p in planes]))

    def arrays(self, token: int, activation: ActivationName, layers: int) -> Trace:
        x = self._own.rows[token]
        return (
            self._ffn(activation).trace(x) if layers == 2 else rows.unlayered(x, self._own.merged)
        )

    def bars(self, token: int, activation: ActivationName, layers: int) -> Frame:
        x, origin = self._own.rows[token], "seeded" if self._own.seeded else "given"
        return rows.compared(self._ffn(activation), self._own.merged, x, layers, str(token), origin)

    def reach(self, token: int) -> Frame:
        """Scales for one row, since a real model's rows differ a hundredfold."""
        ffn, x = self._own.ffn, self._own.rows[token]
        pre, w2, b2 = x @ ffn.w1 + ffn.b1, ffn.w2[:, :DRAWN_NUMBERS], ffn.b2[:DRAWN_NUMBERS]
        outputs = np.array([each.value(pre) for each in ACTIVATIONS.values()]) @ w2 + b2
        drawn = {"input": x[:DRAWN_NUMBERS], "hidden": pre[:DRAWN_UNITS], "output": outputs}
        return Frame({"reach": reach_columns(**drawn)})

    def matrices(self) -> Frame:
        """A few trained weights are far larger than the rest, and would hide them."""
        corner = np.abs(self._own.ffn.w1[: weights.SIDE, :DRAWN_UNITS])
        return weights.matrices(
            self._own.ffn, self._own.merged, float(np.quantile(corner, 0.95)) or 1
        )

    def marks(self, marked: int | str) -> Frame:
        width, outputs = self._own.ffn.w2.shape
        return weights.marks(len(self._own.ffn.w1), width, outputs, marked)

    def pushed_grid(self, activation: ActivationName, layers: int) -> Frame:
        return grid.pushed(self._ffn(activation), layers, self._window)


def build(own: OwnNetwork) -> View:
    d, (width, outputs) = len(own.ffn.w1), own.ffn.w2.shape

    class Settings(param.Parameterized):
        activation = own.activation_setting()
        layers = toy.layers_setting()
        token = own.token_setting()
        marked = weights.unit_setting(lambda: weights.unit_options(width))

    of, has_grid = Parts(own), min(d, outputs) >= 2
    parts: list[Part] = [of.bars, of.reach, of.matrices, of.marks, *[of.pushed_grid] * has_grid]
    facts = frame.facts() | own.facts() | {"d": d, "outputs": outputs, "has_grid": has_grid}
    facts["lacks_bias"] = not (own.ffn.b1.any() and own.ffn.b2.any())
    return View("collapse", Settings, parts, facts=lambda: facts, arrays=of.arrays)
