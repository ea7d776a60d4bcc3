"""A mixture of experts: many FFNs, of which a router runs a few for each token."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.core.toy import D, ToyBlock, draw


@dataclass(frozen=True, eq=False)
class MixtureTrace:
    scores: Array  # (tokens, experts)
    chosen: NDArray[np.bool_]  # (tokens, experts)
    weights: Array  # (tokens, experts); 0 for an expert that does not run
    outputs: Array  # (tokens, experts, d), each expert's own; 0 for one that does not run
    weighted: Array  # (tokens, experts, d), each expert's output times its weight
    output: Array  # (tokens, d)


@dataclass(frozen=True, eq=False)
class Mixture:
    """y = Σ gᵢ FFNᵢ(x), where g = softmax(top-k(x W_router))."""

    w_router: Array  # (d, experts)
    experts: Sequence[FeedForward | GatedFeedForward]
    top: int  # how many run for a token

    def __post_init__(self) -> None:
        if not 1 <= self.top <= len(self.experts):
            raise ValueError(f"top is {self.top}, but it must be from 1 to {len(self.experts)}.")

    def __call__(self, x: ArrayLike) -> Array:
        return self.trace(x).output

    def trace(self, x: ArrayLike) -> MixtureTrace:
        x = np.asarray(x)
        scores = x @ self.w_router
        chosen, weights = route(scores, self.top)
        outputs = np.zeros((*scores.shape, x.shape[-1]), scores.dtype)
        for i, expert in enumerate(self.experts):
            outputs[chosen[..., i], i] = expert(x[chosen[..., i]])  # only the rows that chose it
        weighted = weights[..., None] * outputs
        return MixtureTrace(
            scores, chosen, weights, outputs, weighted, output=weighted.sum(axis=-2)
        )


def route(scores: Array, top: int) -> tuple[NDArray[np.bool_], Array]:
    """Which experts run, and their weights: a softmax over the highest scores alone."""
    ranks = np.argsort(np.argsort(-scores, stable=True))  # 0 for the highest
    chosen = ranks < top
    return chosen, softmax(np.where(chosen, scores, -np.inf))


def toy_mixture(
    block: ToyBlock, experts: int, top: int, expansion: int, activation: ActivationName
) -> Mixture:
    """Expert 0 is the block's own FFN. A further expert changes none of the earlier ones."""

    def another(i: int) -> ToyBlock:
        scales = {"w1": 1 / math.sqrt(D), "b1": 0.3, "w2": 1, "b2": 0.3}
        w1, b1, w2, b2 = (
            scale * draw(block.seed, f"expert {i} {name}", *getattr(block, name).shape)
            for name, scale in scales.items()
        )
        return replace(block, w1=w1, b1=b1, w2=w2, b2=b2)

    blocks = [block, *map(another, range(1, experts))]
    w_router = draw(block.seed, "router", experts, D).T / math.sqrt(D)
    return Mixture(w_router, [each.ffn(expansion, activation) for each in blocks], top)
