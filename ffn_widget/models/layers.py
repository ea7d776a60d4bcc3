"""What every family is built from. The rows of several texts pass through together, end to end."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import causal_attention, layer_norm, rotate
from ffn_widget.core.network import FeedForward, GatedFeedForward, Trace

Texts = Sequence[Sequence[int]]  # each one's token ids


@dataclass(frozen=True, eq=False)
class Norm:
    normalise: Callable[[Array, float], Array]
    eps: float
    gain: Array  # (d,)
    shift: Array | None = None

    def __call__(self, x: Array) -> Array:
        rows = self.normalise(x, self.eps)
        rows *= self.gain
        if self.shift is not None:
            rows += self.shift
        return rows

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
        rows = x @ self.w
        if self.b is not None:
            rows += self.b
        return rows


@dataclass(frozen=True, eq=False)
class Attention:
    heads: int
    kv_heads: int  # Each serves the same number of query heads.
    qkv: Projection  # to every query, then every key, then every value
    out: Projection
    rotary: tuple[Array, Array] | None = None  # cosines and sines, (positions, angles)
    qk_norms: tuple[Norm, Norm] | None = None

    def __call__(self, x: Array, lengths: Sequence[int]) -> Array:
        rows, start, mixed = self.qkv(x), 0, []
        for length, texts in groupby(lengths):  # Equally long neighbours go as one array.
            count = len(list(texts))
            shape = (count, length, self.heads + 2 * self.kv_heads, -1)
            mixed.append(self._mix(rows[start : start + count * length].reshape(shape)))
            start += count * length
        return self.out(np.concatenate(mixed))

    def _mix(self, rows: Array) -> Array:
        """(texts, length, query and key and value heads, size) -> (texts * length, heads * size)"""
        texts, length, _, size = rows.shape
        rows = rows.swapaxes(1, 2)
        q, k, v = np.split(rows, [self.heads, self.heads + self.kv_heads], axis=1)
        if self.qk_norms:
            q, k = self.qk_norms[0](q), self.qk_norms[1](k)
        if self.rotary:
            cos, sin = (table[:length] for table in self.rotary)
            q, k = rotate(q, cos, sin), rotate(k, cos, sin)
        grouped = q.reshape(texts, self.kv_heads, -1, length, size)
        mixed = causal_attention(grouped, k[:, :, None], v[:, :, None])
        return mixed.transpose(0, 3, 1, 2, 4).reshape(texts * length, -1)


@dataclass(frozen=True, eq=False)
class FfnInput:
    """A block between its attention and its FFN: where an edited run resumes."""

    stream: Array  # (rows, d), which the FFN's output is added to
    x: Array  # (rows, d), the FFN's input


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

    def attend(self, stream: Array, lengths: Sequence[int]) -> FfnInput:
        attended = stream + self.attention(self.attention_norm(stream), lengths)
        return FfnInput(attended, self.ffn_norm(stream if self.parallel else attended))

    def feed_forward(
        self,
        x: Array,
        activation: ActivationName | None = None,
        silenced: Sequence[tuple[slice, Sequence[int]]] = (),  # in which rows, which units
        rewritten: Sequence[tuple[slice, Rewrite]] = (),
    ) -> Trace:
        ffn = dataclasses.replace(self.ffn, activation=activation) if activation else self.ffn
        trace = ffn.trace(x)
        for rows, units in silenced:
            trace.output[rows] -= trace.hidden[rows, list(units)] @ ffn.w2[list(units)]
            trace.hidden[rows, list(units)] = 0
        for rows, rewrite in rewritten:  # h(W₂ + keyᵀvalue), without a second W₂
            trace.output[rows] += np.outer(trace.hidden[rows] @ rewrite.key, rewrite.value)
        for array in vars(trace).values():  # An edited run shares the traces before its edit.
            array.flags.writeable = False
        return trace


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
        logits = np.ascontiguousarray((self.unembedding @ self.final_norm(rows).T).T)
        if not np.isfinite(logits).all():
            raise InputError("The model’s scores are not finite numbers. Are its weights damaged?")
        return logits

    @cached_property
    def mean_unembedding(self) -> Array:
        rows = self.unembedding
        return np.full(len(rows), 1 / len(rows), dtype=rows.dtype) @ rows
