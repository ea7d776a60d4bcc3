"""The five activations, each beside its slope.

Constants are Python floats and powers are plain products, so that float32 stays float32.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ffn_widget.common.normal_cdf import normal_cdf as normal_cdf

Array = NDArray[np.floating[Any]]
ActivationName = Literal["none", "relu", "gelu", "gelu_tanh", "silu"]

_SCALE = math.sqrt(2 / math.pi)
_CUBIC = 0.044715


def sigmoid(z: Array) -> Array:
    with np.errstate(over="ignore"):  # Far below 0 this is 1 / ∞, which is the right answer.
        share: Array = 1 / (1 + np.exp(-z))
    return share


def identity(z: Array) -> Array:
    return z.copy()


def identity_slope(z: Array) -> Array:
    return np.ones_like(z)


def relu(z: Array) -> Array:
    return np.maximum(z, 0)


def relu_slope(z: Array) -> Array:
    return (z > 0).astype(z.dtype)


def gelu(z: Array) -> Array:
    return z * normal_cdf(z)


def gelu_slope(z: Array) -> Array:
    density: Array = np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi)
    return normal_cdf(z) + z * density


def gelu_tanh(z: Array) -> Array:
    value: Array = 0.5 * z * (1 + np.tanh(_SCALE * (z + _CUBIC * z * z * z)))
    return value


def gelu_tanh_slope(z: Array) -> Array:
    # ½(1 + tanh u) = σ(2u), and σ does not round to 0 in the tail, where the slope only fades.
    gate = sigmoid(2 * _SCALE * (z + _CUBIC * z * z * z))
    slope: Array = gate + z * gate * (1 - gate) * 2 * _SCALE * (1 + 3 * _CUBIC * z * z)
    return slope


def silu(z: Array) -> Array:
    return z * sigmoid(z)


def silu_slope(z: Array) -> Array:
    gate = sigmoid(z)
    return gate + z * gate * (1 - gate)


@dataclass(frozen=True)
class Activation:
    label: str
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS: dict[ActivationName, Activation] = {
    "none": Activation("none", identity, identity_slope),
    "relu": Activation("ReLU", relu, relu_slope),
    "gelu": Activation("GELU", gelu, gelu_slope),
    "gelu_tanh": Activation("tanh-GELU", gelu_tanh, gelu_tanh_slope),
    "silu": Activation("SiLU", silu, silu_slope),
}


def check_activation(name: object) -> None:
    if not isinstance(name, str) or name not in ACTIVATIONS:
        raise ValueError(f"Unknown activation {name!r}. Use one of: {', '.join(ACTIVATIONS)}.")
