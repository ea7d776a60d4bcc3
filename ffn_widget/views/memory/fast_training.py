"""The core's `train` on the cross-entropy, tuned for Memory's tables, and tested against it.

It is several times as quick, which a learner feels with 32 networks to train. Long runs magnify
every rounding, so saved links keep their numbers only while this arithmetic keeps its order.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array
from ffn_widget.core.memory import Answers
from ffn_widget.core.network import FeedForward
from ffn_widget.core.toy import D
from ffn_widget.core.training import Adam


def _split(weights: Array) -> tuple[Array, Array, Array, Array]:
    width = (len(weights) - D) // (2 * D + 1)
    w1, b1, w2, b2 = np.split(weights, np.cumsum([D * width, width, width * D]))
    return w1.reshape(D, width), b1, w2.reshape(width, D), b2


def network(weights: Array, activation: ActivationName) -> FeedForward:
    """The network whose weights `memorise` returned."""
    return FeedForward(*_split(weights.astype(np.float64)), activation)


def _activate(activation: ActivationName, z: Array) -> tuple[Array, Array]:
    """The value and the slope. In GELU they share their costly part, which is computed once."""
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
    start: FeedForward,
    keys: Array,
    answers: Answers,
    rates: Sequence[float],
    progress: Callable[[float], None] = lambda share: None,
) -> Array:
    """W₁, b₁, W₂ and b₂ after a step of Adam for each rate, end to end and in float32."""
    parts = (start.w1, start.b1, start.w2, start.b2)
    weights = np.concatenate([part.ravel() for part in parts]).astype(np.float32)
    gradient, x, adam = np.empty_like(weights), keys.astype(np.float32), Adam()
    (w1, b1, w2, b2), (d_w1, d_b1, d_w2, d_b2) = _split(weights), _split(gradient)
    # These are stored by column, so that NumPy's loops run over the many facts.
    wanted = np.asfortranarray(np.eye(D, dtype=np.float32)[answers])
    pre, d_pre = (np.empty((len(x), len(b1)), np.float32, order="F") for _ in range(2))
    output = np.empty_like(wanted)

    for step, rate in enumerate(rates, start=1):
        if step % 20 == 0:
            progress(step / len(rates))
        np.matmul(x, w1, out=pre)
        pre += b1
        hidden, slope = _activate(start.activation, pre)
        scores = np.matmul(hidden, w2, out=output) + b2
        # This is the softmax, but for odds so small that float32 is slow with them.
        odds = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -30))
        d_output = (odds / odds.sum(axis=-1, keepdims=True) - wanted) / len(x)
        np.matmul(d_output, w2.T, out=d_pre)
        d_pre *= slope
        d_w2[:], d_b2[:] = hidden.T @ d_output, d_output.sum(axis=0)
        d_w1[:], d_b1[:] = x.T @ d_pre, d_pre.sum(axis=0)
        weights -= adam.direction(gradient, rate)
    return weights
