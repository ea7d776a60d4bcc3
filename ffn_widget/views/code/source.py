"""PyTorch or NumPy source for one network. Of what a learner typed, it holds only numbers."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ffn_widget.core.activations import ACTIVATIONS, Array
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.ui import markup


@dataclass(frozen=True, eq=False)
class Network:
    ffn: FeedForward | GatedFeedForward
    merged: bool  # whether it is run as one layer

    @property
    def run(self) -> Callable[[Array], Array]:
        return (
            self.ffn.collapse() if self.merged and isinstance(self.ffn, FeedForward) else self.ffn
        )


def _literal(values: Array) -> str:
    """Every digit that a float64 needs, so that the copy is the same network."""
    text = textwrap.fill(repr(values.tolist()), 96, initial_indent="    ", subsequent_indent="    ")
    return f"\n{text}\n"


def source(framework: str, network: Network, x: Array | None = None) -> str:
    """With a row `x`, the source holds the weights, and checks its output for that row."""
    ffn = network.ffn
    width, d = ffn.w2.shape
    weights = {
        n: _literal(w) for n, w in vars(ffn).items() if isinstance(w, np.ndarray) and x is not None
    }
    return (
        markup.render(
            f"views/code/{framework}.py.jinja",
            d=d,
            expansion=width // d,
            activation=ffn.activation,
            label=ACTIVATIONS[ffn.activation].label,
            gated=isinstance(ffn, GatedFeedForward),
            merged=network.merged,
            weights=weights,
            x=None if x is None else _literal(x),
            expected=None if x is None else _literal(network.run(x).round(6)),
        )
        + "\n"
    )
