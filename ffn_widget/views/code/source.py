"""PyTorch or NumPy source for one network. Of what a learner typed, it holds only numbers."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.core.toy import MAX_EXPANSION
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


def definition(framework: str, network: Network, seed: int, written_out: bool) -> str:
    """The network and its weights, which are either drawn from the seed again or written out."""
    ffn = network.ffn
    width, d = ffn.w2.shape
    weights = {n: w for n, w in vars(ffn).items() if isinstance(w, np.ndarray) and written_out}
    return markup.render(
        f"views/code/{framework}.py.jinja",
        d=d,
        expansion=width // d,
        widest=d * MAX_EXPANSION,
        seed=seed,
        activation=ffn.activation,
        gated=isinstance(ffn, GatedFeedForward),
        merged=network.merged,
        weights={name: _literal(w) for name, w in weights.items()},
    )


def run(framework: str, gated: bool, x: Array, expected: Array | None) -> str:
    """The end of the program: it prints the output for the row `x`, and may check it."""
    check = None if expected is None else _literal(expected.round(6))
    values = {"framework": framework, "gated": gated, "x": _literal(x), "expected": check}
    return markup.render("views/code/run.py.jinja", **values)
