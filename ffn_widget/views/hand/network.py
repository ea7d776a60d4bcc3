"""The network that the settings describe."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ffn_widget.core.activations import ActivationName
from ffn_widget.core.network import FeedForward, Trace
from ffn_widget.views.hand.presets import Matrix, Row


class _OnPaper(FeedForward):
    """On paper 0.1 + 0.2 − 0.3 is 0. What floats leave of it must not switch a unit on."""

    def trace(self, x: ArrayLike) -> Trace:
        trace = super().trace(x)
        real = np.abs(trace.pre) > 1e-14 * (np.abs(trace.x) @ np.abs(self.w1) + np.abs(self.b1))
        return replace(trace, pre=trace.pre * real, hidden=trace.hidden * real)


@lru_cache(maxsize=64)
def network(w1: Matrix, b1: Row, w2: Matrix, b2: Row, activation: ActivationName) -> FeedForward:
    return _OnPaper(np.array(w1), np.array(b1), np.array(w2), np.array(b2), activation)
