"""The network that the settings describe."""

from dataclasses import astuple, dataclass, replace

import numpy as np
from cachetools.func import lru_cache
from numpy.typing import ArrayLike

from ffn_widget.core.activations import ActivationName
from ffn_widget.core.network import FeedForward, Trace
from ffn_widget.views.hand.presets import PRESETS, Matrix, Row


class _OnPaper(FeedForward):
    """On paper 0.1 + 0.2 − 0.3 is 0. What floats leave of it must not switch a unit on."""

    def trace(self, x: ArrayLike) -> Trace:
        trace = super().trace(x)
        real = np.abs(trace.pre) > 1e-14 * (np.abs(trace.x) @ np.abs(self.w1) + np.abs(self.b1))
        return replace(trace, pre=trace.pre * real, hidden=trace.hidden * real)


@dataclass(frozen=True)
class Weights:
    w1: Matrix
    b1: Row
    w2: Matrix
    b2: Row

    def network(self, activation: ActivationName = "none") -> FeedForward:
        return _network(self, activation)

    def are_those_of(self, preset: str) -> bool:
        given = PRESETS[preset]
        return self == Weights(given.w1, given.b1, given.w2, given.b2)


@lru_cache(maxsize=64)  # The planes are remembered by which network they show.
def _network(weights: Weights, activation: ActivationName) -> FeedForward:
    w1, b1, w2, b2 = map(np.array, astuple(weights))
    return _OnPaper(w1, b1, w2, b2, activation)


@dataclass(frozen=True)
class Forward:
    """One input, on its way through two layers or through the one that they merge into."""

    weights: Weights
    x: Row
    activation: ActivationName
    layers: int

    @property
    def ffn(self) -> FeedForward:
        return self.weights.network(self.activation)

    @property
    def trace(self) -> Trace:
        if self.layers == 2:
            return self.ffn.trace(self.x)
        x = np.array(self.x, dtype=float)
        return Trace(x, np.empty(0), np.empty(0), self.ffn.collapse()(x))
