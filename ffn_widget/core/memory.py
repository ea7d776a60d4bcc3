"""Train an FFN to recall a table: a key's row goes in, and the largest output is the answer."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.core.toy import D, draw

Answers = NDArray[np.intp]  # for each fact, the number of an output

STEPS = 600
RATE = 0.1  # for half of the steps. It then falls to 0, so that every run settles.


def key_rows(seed: int, count: int, name: str = "keys") -> Array:
    """A random, normalised row for each fact. It says nothing about the fact's answer."""
    return layer_norm(draw(seed, f"memory {name}", count, D))


def starting_weights(seed: int, width: int) -> Array:
    """W₁, b₁, W₂ and b₂, end to end."""
    w1 = draw(seed, "memory w1", width, D).T / math.sqrt(D)
    w2 = draw(seed, "memory w2", width, D) / math.sqrt(width)
    return np.concatenate([w1.ravel(), np.zeros(width), w2.ravel(), np.zeros(D)])


def _split(weights: Array) -> tuple[Array, Array, Array, Array]:
    width = (len(weights) - D) // (2 * D + 1)
    w1, b1, w2, b2 = np.split(weights, np.cumsum([D * width, width, width * D]))
    return w1.reshape(D, width), b1, w2.reshape(width, D), b2


def network(weights: Array, activation: ActivationName) -> FeedForward:
    return FeedForward(*_split(weights.astype(np.float64)), activation)


def softmax(outputs: Array) -> Array:
    """How sure the network is of each answer."""
    below = outputs - outputs.max(axis=-1, keepdims=True)
    odds = np.exp(np.maximum(below, -30))  # Smaller ones change nothing, and are slow in float32.
    chances: Array = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def _activate(activation: ActivationName, z: Array) -> tuple[Array, Array]:
    """The value and the slope. GELU's share their costly part, which makes training 6× quicker."""
    if activation == "gelu":
        # Φ from its density, to 1e-7: Abramowitz and Stegun, 26.2.17.
        size = np.minimum(np.abs(z), 8)
        density = np.exp(-0.5 * size * size) / math.sqrt(2 * math.pi)
        t = 1 / (1 + 0.2316419 * size)
        tail = 1.330274429 * t
        for coefficient in (-1.821255978, 1.781477937, -0.356563782, 0.319381530):
            tail += coefficient
            tail *= t
        gate = 0.5 + np.copysign(0.5 - density * tail, z)
        return z * gate, gate + z * density
    if activation == "gelu_tanh":
        scale, cubic = math.sqrt(2 / math.pi), 0.044715 * z * z
        gate = 0.5 + 0.5 * np.tanh(scale * z * (1 + cubic))
        value = z * gate
        return value, gate + value * (1 - gate) * (2 * scale + 6 * scale * cubic)
    return ACTIVATIONS[activation].value(z), ACTIVATIONS[activation].slope(z)


def memorise(
    keys: Array,
    answers: Answers,
    start: Array,
    activation: ActivationName,
    steps: int = STEPS,
    progress: Callable[[float], None] = lambda share: None,
) -> Array:
    """The weights after full-batch Adam on the cross-entropy, in the precision of `start`."""
    weights, change = start.copy(), np.empty_like(start)
    (w1, b1, w2, b2), (d_w1, d_b1, d_w2, d_b2) = _split(weights), _split(change)
    mean, square = np.zeros_like(start), np.zeros_like(start)
    x = keys.astype(start.dtype)
    # Stored column by column, so that NumPy's loops run over the many facts, not the few answers.
    wanted = np.asfortranarray(np.eye(D, dtype=start.dtype)[answers])
    pre, d_pre = (np.empty((len(x), len(b1)), start.dtype, order="F") for _ in range(2))
    output = np.empty_like(wanted)

    for step in range(1, steps + 1):
        if step % 20 == 0:
            progress(step / steps)
        np.matmul(x, w1, out=pre)
        pre += b1
        hidden, slope = _activate(activation, pre)
        np.matmul(hidden, w2, out=output)
        d_output = (softmax(output + b2) - wanted) / len(x)
        np.matmul(d_output, w2.T, out=d_pre)
        d_pre *= slope
        d_w2[:], d_b2[:] = hidden.T @ d_output, d_output.sum(axis=0)
        d_w1[:], d_b1[:] = x.T @ d_pre, d_pre.sum(axis=0)

        mean += 0.1 * (change - mean)
        square += 0.001 * (change * change - square)
        rate = RATE * min(1, 2 * (1 - step / steps))
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return weights
