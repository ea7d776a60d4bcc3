"""The feed-forward network, plain and gated, forward and backward.

`.mT` transposes a matrix, or each of a stack of them, so the same lines can train many networks.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array, check_activation
from ffn_widget.reading.tensors.shapes import as_rows, as_shape, check_weights
from ffn_widget.reading.tensors.state_dicts import Layout, gated_weights, plain_weights


@dataclass(frozen=True, eq=False)
class Trace:
    """Every row that a network computed on the way to its output."""

    x: Array  # (tokens, d)
    pre: Array  # (tokens, width), before the activation
    hidden: Array  # (tokens, width)
    output: Array  # (tokens, d)


@dataclass(frozen=True, eq=False)
class GatedTrace(Trace):
    gate: Array  # (tokens, width), the activation of `pre`
    up: Array  # (tokens, width); hidden = gate * up


@dataclass(frozen=True, eq=False)
class Linear:
    """One layer."""

    w: Array  # (d, d)
    b: Array  # (d,)

    def __call__(self, x: ArrayLike) -> Array:
        return as_rows(x, self.w) @ self.w + self.b


@dataclass(frozen=True, eq=False)
class FeedForward:
    """Expand each row, apply the activation, and project back."""

    w1: Array  # (d, width)
    b1: Array  # (width,)
    w2: Array  # (width, d)
    b2: Array  # (d,)
    activation: ActivationName = "gelu"

    def __post_init__(self) -> None:
        check_activation(self.activation)
        check_weights(self, w1="d width", b1="width", w2="width outputs", b2="outputs")

    @classmethod
    def from_state_dict(
        cls,
        state: Mapping[str, Any],
        activation: ActivationName = "gelu",
        *,
        layout: Layout | None = None,
    ) -> "FeedForward":
        """A copy of a module's weights. `layout` is for where shapes cannot tell."""
        return cls(**plain_weights(state, layout), activation=activation)

    def __call__(self, x: ArrayLike) -> Array:
        return self.trace(x).output

    def trace(self, x: ArrayLike) -> Trace:
        x = as_rows(x, self.w1)
        pre = x @ self.w1 + self.b1
        hidden = ACTIVATIONS[self.activation].value(pre)
        return Trace(x, pre, hidden, output=hidden @ self.w2 + self.b2)

    def collapse(self) -> Linear:
        """The single layer that these two make when nothing stands between them."""
        return Linear(w=self.w1 @ self.w2, b=self.b1 @ self.w2 + self.b2)

    def gradients(self, x: ArrayLike | Trace, upstream: ArrayLike) -> dict[str, Array]:
        """The loss's gradient for `x` and each weight, given its gradient for the output.

        The backward pass needs the forward pass's rows. Give its trace as `x`, if you have it.
        """
        trace = x if isinstance(x, Trace) else self.trace(x)
        d_output = as_shape(upstream, trace.output)
        d_pre = (d_output @ self.w2.mT) * ACTIVATIONS[self.activation].slope(trace.pre)
        return {
            "x": d_pre @ self.w1.mT,
            "w1": _weight_gradient(trace.x, d_pre),
            "b1": _bias_gradient(self.b1, d_pre),
            "w2": _weight_gradient(trace.hidden, d_output),
            "b2": _bias_gradient(self.b2, d_output),
        }


@dataclass(frozen=True, eq=False)
class GatedFeedForward:
    """Expand each row twice, let one copy gate the other, and project back."""

    w_gate: Array  # (d, width)
    w_up: Array  # (d, width)
    w2: Array  # (width, d)
    activation: ActivationName = "silu"

    def __post_init__(self) -> None:
        check_activation(self.activation)
        check_weights(self, w_gate="d width", w_up="d width", w2="width outputs")

    @classmethod
    def from_state_dict(
        cls, state: Mapping[str, Any], activation: ActivationName = "silu"
    ) -> "GatedFeedForward":
        """A copy of the weights of a module with gate, up and down projections."""
        return cls(**gated_weights(state), activation=activation)

    def __call__(self, x: ArrayLike) -> Array:
        return self.trace(x).output

    def trace(self, x: ArrayLike) -> GatedTrace:
        x = as_rows(x, self.w_gate)
        pre, up = x @ self.w_gate, x @ self.w_up
        gate = ACTIVATIONS[self.activation].value(pre)
        hidden = gate * up
        return GatedTrace(x, pre, hidden, output=hidden @ self.w2, gate=gate, up=up)

    def gradients(self, x: ArrayLike | GatedTrace, upstream: ArrayLike) -> dict[str, Array]:
        """The loss's gradient for `x` and each weight, given its gradient for the output."""
        trace = x if isinstance(x, GatedTrace) else self.trace(x)
        d_output = as_shape(upstream, trace.output)
        d_hidden = d_output @ self.w2.mT
        d_pre = d_hidden * trace.up * ACTIVATIONS[self.activation].slope(trace.pre)
        d_up = d_hidden * trace.gate
        return {
            "x": d_pre @ self.w_gate.mT + d_up @ self.w_up.mT,
            "w_gate": _weight_gradient(trace.x, d_pre),
            "w_up": _weight_gradient(trace.x, d_up),
            "w2": _weight_gradient(trace.hidden, d_output),
        }


def _weight_gradient(rows: Array, d_result: Array) -> Array:
    """For `result = rows @ w`. Every token uses the same weights, so their shares add up."""
    return np.atleast_2d(rows).mT @ np.atleast_2d(d_result)


def _bias_gradient(bias: Array, d_result: Array) -> Array:
    total: Array = np.atleast_2d(d_result).sum(axis=-2)
    return total.reshape(bias.shape)
