"""What every family is built from. The rows of several texts pass through together, end to end."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import causal_attention, layer_norm, rotate
from ffn_widget.core.network import FeedForward, GatedFeedForward, Trace

Texts = Sequence[Sequence[int]]  # each one's token ids


def spans(texts: Texts) -> list[slice]:
    """Where each text's rows lie, among those of all."""
    return [slice(*edges) for edges in pairwise(accumulate(map(len, texts), initial=0))]


@dataclass(frozen=True, eq=False)
class Norm:
    normalise: Callable[[Array, float], Array]
    eps: float
    gain: Array  # (d,)
    shift: Array | None = None

    def __call__(self, x: Array) -> Array:
        rows = self.normalise(x, self.eps) * self.gain
        return rows if self.shift is None else rows + self.shift

    def centred(self, rows: Array) -> Array:
        """The rows as this norm sees them before scaling: a layer norm takes their mean away."""
        return rows - rows.mean(axis=-1, keepdims=True) if self.normalise is layer_norm else rows

    def direction(self, rows: Array, outputs: Array) -> Array:
        """An addend of a row, times this, is its share of `self(row) @ output`, less the shift."""
        scale = np.sqrt((self.centred(rows) ** 2).mean(axis=-1, keepdims=True) + self.eps)
        found: Array = self.centred(outputs * self.gain) / scale
        return found


@dataclass(frozen=True, eq=False)
class Projection:
    w: Array  # (inputs, outputs)
    b: Array | None = None

    def __call__(self, x: Array) -> Array:
        return x @ self.w if self.b is None else x @ self.w + self.b


@dataclass(frozen=True, eq=False)
class Attention:
    heads: int
    kv_heads: int  # Each serves the same number of query heads.
    qkv: Projection  # to every query, then every key, then every value
    out: Projection
    rotary: tuple[Array, Array] | None = None  # cosines and sines, (positions, angles)
    qk_norms: Sequence[Norm] = ()  # for the queries, and for the keys

    def __call__(self, x: Array, texts: Sequence[slice]) -> Array:
        rows = self.qkv(x)
        return self.out(np.concatenate([self._mix(rows[text]) for text in texts]))

    def _mix(self, rows: Array) -> Array:
        """From one text's queries, keys and values to (tokens, heads * size)."""
        length = len(rows)
        by_head = rows.reshape(length, self.heads + 2 * self.kv_heads, -1).swapaxes(0, 1)
        q, k, v = np.split(by_head, [self.heads, self.heads + self.kv_heads])
        if self.qk_norms:
            q, k = self.qk_norms[0](q), self.qk_norms[1](k)
        if self.rotary:
            cos, sin = (table[:length] for table in self.rotary)
            q, k = rotate(q, cos, sin), rotate(k, cos, sin)
        grouped = q.reshape(self.kv_heads, -1, *q.shape[1:])
        mixed = causal_attention(grouped, k[:, None], v[:, None])
        return mixed.transpose(2, 0, 1, 3).reshape(length, -1)


@dataclass(frozen=True, eq=False)
class Step:
    """What one block made of the rows."""

    attended: Array  # (rows, d), the stream with this block's attention added
    trace: Trace  # of the FFN

    @property
    def leaving(self) -> Array:
        return self.attended + self.trace.output


@dataclass(frozen=True, eq=False)
class Rewrite:
    """Adds the outer product of a key and a value to one block's W₂."""

    block: int
    key: Array  # (width,)
    value: Array  # (d,)


@dataclass(frozen=True, eq=False)
class Block:
    attention_norm: Norm
    attention: Attention
    ffn_norm: Norm
    ffn: FeedForward | GatedFeedForward
    parallel: bool = False  # The FFN reads the block's input, without its attention.

    def __call__(
        self, stream: Array, texts: Sequence[slice], activation: ActivationName | None = None
    ) -> Step:
        attended = stream + self.attention(self.attention_norm(stream), texts)
        ffn = dataclasses.replace(self.ffn, activation=activation) if activation else self.ffn
        return Step(attended, ffn.trace(self.ffn_norm(stream if self.parallel else attended)))


@dataclass(frozen=True, eq=False)
class Weights:
    tokens: Array  # (vocabulary, d)
    positions: Array | None  # (context, d), where they are learned
    blocks: Sequence[Block]
    final_norm: Norm
    unembedding: Array  # (vocabulary, d)
    context: int

    def embed(self, texts: Texts) -> Array:
        rows: Array = self.tokens[np.concatenate(texts)]
        if self.positions is not None:
            rows += np.concatenate([self.positions[: len(text)] for text in texts])
        return rows

    def scores(self, rows: Array) -> Array:
        """Were these the last block's rows, each one's logits: (rows, vocabulary)."""
        logits = self.final_norm(rows) @ self.unembedding.T
        if not np.isfinite(logits).all():
            raise InputError("The model’s scores are not finite numbers. Are its weights damaged?")
        return logits

    @cached_property
    def mean_unembedding(self) -> Array:
        mean: Array = self.unembedding.mean(axis=0, dtype=np.float64).astype(np.float32)
        return mean
