"""A small, untrained transformer block that turns a sentence into the FFN's input rows."""

import math
import zlib
from dataclasses import dataclass

import numpy as np

from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import causal_attention, layer_norm
from ffn_widget.core.network import FeedForward, GatedFeedForward

D = 8
MAX_EXPANSION = 8


def draw(seed: int, name: str, *shape: int) -> Array:
    """Normal numbers that depend only on the seed and on what they are for.

    NumPy promises never to change RandomState's stream, so a saved link keeps its numbers.
    """
    return np.random.RandomState([seed, zlib.crc32(name.encode())]).standard_normal(shape)


@dataclass(frozen=True, eq=False)
class ToyBlock:
    seed: int
    w_attention: Array  # (4, d, d): query, key, value, output
    # The widest FFN. A narrower one takes its first units, so widening only adds units.
    w1: Array  # (d, widest)
    w_up: Array  # (d, widest)
    b1: Array  # (widest,)
    w2: Array  # (widest, d), before scaling by the width
    b2: Array  # (d,)

    @classmethod
    def seeded(cls, seed: int) -> "ToyBlock":
        widest, scale = D * MAX_EXPANSION, 1 / math.sqrt(D)
        return cls(
            seed,
            w_attention=scale * draw(seed, "attention", 4, D, D),
            w1=scale * draw(seed, "w1", D, widest),
            w_up=scale * draw(seed, "w_up", D, widest),
            b1=0.3 * draw(seed, "b1", widest),
            w2=draw(seed, "w2", widest, D),
            b2=0.3 * draw(seed, "b2", D),
        )

    def embed(self, words: list[str]) -> Array:
        """Each word's own row plus its position's row: (tokens, d)."""
        embeddings = np.array([draw(self.seed, f"word {word}", D) for word in words])
        rows: Array = embeddings + 0.5 * draw(self.seed, "positions", len(words), D)
        return rows

    def attention(self, x: Array) -> Array:
        w_q, w_k, w_v, w_out = self.w_attention
        mixed: Array = causal_attention(x @ w_q, x @ w_k, x @ w_v) @ w_out
        return mixed

    def stream(self, words: list[str]) -> Array:
        """The residual stream where the FFN's output will be added to it."""
        stream = self.embed(words)
        return stream + self.attention(layer_norm(stream))

    def ffn_input(self, words: list[str]) -> Array:
        return layer_norm(self.stream(words))

    def ffn(self, expansion: int, activation: ActivationName) -> FeedForward:
        width = D * expansion
        w1, b1 = self.w1[:, :width], self.b1[:width]
        return FeedForward(w1, b1, self._projection(width), self.b2, activation)

    def gated_ffn(self, expansion: int, activation: ActivationName) -> GatedFeedForward:
        width = D * expansion
        w_gate, w_up = self.w1[:, :width], self.w_up[:, :width]
        return GatedFeedForward(w_gate, w_up, self._projection(width), activation)

    def _projection(self, width: int) -> Array:
        """Scaled so that the output is about as large at every width."""
        return self.w2[:width] / math.sqrt(width)
