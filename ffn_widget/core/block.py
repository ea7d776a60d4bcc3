"""The rest of a transformer block: the norms and causal attention."""

import math

import numpy as np

from ffn_widget.core.activations import Array


def rms_norm(x: Array, eps: float = 1e-5) -> Array:
    normed: Array = x / np.sqrt((x * x).mean(axis=-1, keepdims=True) + eps)
    return normed


def layer_norm(x: Array, eps: float = 1e-5) -> Array:
    return rms_norm(x - x.mean(axis=-1, keepdims=True), eps)


def softmax(scores: Array) -> Array:
    weights: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def causal_attention(q: Array, k: Array, v: Array) -> Array:
    """Each token's weighted average of the values at and before it. All are (…, tokens, size)."""
    tokens, size = q.shape[-2:]
    hide_later = np.triu(np.full((tokens, tokens), -np.inf, dtype=q.dtype), k=1)
    return softmax(q @ k.mT / math.sqrt(size) + hide_later) @ v


def rotate(rows: Array, cos: Array, sin: Array) -> Array:
    """Rotary positions: entries i and i + n turn together by angle i, of n. The rest stay."""
    n = cos.shape[-1]
    a, b, rest = rows[..., :n], rows[..., n : 2 * n], rows[..., 2 * n :]
    return np.concatenate([a * cos - b * sin, b * cos + a * sin, rest], axis=-1)
