"""The activations view's settings and frame."""

import dataclasses
from typing import Any

import numpy as np
import param

from ffn_widget.core.activations import (
    ACTIVATIONS,
    ActivationName,
    Array,
    gelu,
    gelu_slope,
    gelu_tanh,
    normal_cdf,
)
from ffn_widget.core.toy import D
from ffn_widget.ui.frame import Frame, rounded, significant, slots
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import control
from ffn_widget.views import toy

CURVED: tuple[ActivationName, ...] = ("relu", "gelu", "gelu_tanh", "silu")
REACH = (-6.5, 4.0)
# The second point beside 0 lets ReLU's slope step straight up.
Z = np.sort(np.append(np.round(np.arange(REACH[0], REACH[1] + 0.05, 0.1), 1), 1e-9))
# Gradients are drawn by their exponent. Exactly 0 has a row of its own, below the smallest.
SMALLEST, ZERO_ROW = -9, -12

say = captions("activations")


class Settings(toy.ToySettings):
    activation = toy.activation_setting(tuple(ACTIVATIONS))
    expansion = toy.expansion_setting()
    token = toy.token_setting()
    shift = param.Integer(default=0, bounds=(-4, 1), label="Bias shift", metadata=control("slider"))


def curves() -> Frame:
    near = np.linspace(-4, 4, 161)
    return Frame(
        data={
            "curves": {
                "z": rounded(Z),
                **{name: significant(ACTIVATIONS[name].value(Z), 4) for name in CURVED},
                **{f"{name}_slope": significant(ACTIVATIONS[name].slope(Z), 4) for name in CURVED},
            },
            "close_up": {
                "z": rounded(near),
                "phi": significant(normal_cdf(near), 4),
                "gelu": significant(gelu(near), 4),
                "error": significant(1000 * (gelu_tanh(near) - gelu(near))),
            },
        }
    )


def chosen_curve(activation: ActivationName) -> Frame:
    chosen = ACTIVATIONS[activation]
    line = {"z": rounded(Z), "value": rounded(chosen.value(Z)), "slope": rounded(chosen.slope(Z))}
    return Frame(data={"chosen": line}, html={"equation": say.equation(activation)})


def _heights(gradients: Array) -> Any:
    exponents = np.log10(np.maximum(np.abs(gradients), 10.0**SMALLEST))
    return rounded(np.where(gradients == 0, ZERO_ROW, exponents), 1)


def units(
    sentence: str, seed: int, token: int, expansion: int, shift: int, activation: ActivationName
) -> Frame:
    """The loss is the sum of the outputs, so each output's own gradient is 1."""
    x, ffn = toy.input_rows(sentence, seed)[token], toy.block(seed).ffn(expansion, activation)
    ffn = dataclasses.replace(ffn, b1=ffn.b1 + shift)
    trace = ffn.trace(x)
    rival: ActivationName = "gelu" if activation == "relu" else activation
    relu, other = (
        dataclasses.replace(ffn, activation=name).gradients(x, np.ones(D))["b1"]
        for name in ("relu", rival)
    )
    below = trace.pre <= 0
    label, rival_label = ACTIVATIONS[activation].label, ACTIVATIONS[rival].label
    return Frame(
        data={
            "units": {
                "index": list(range(D * expansion)),
                "pre": rounded(trace.pre),
                "value": rounded(trace.hidden),
                "slope": rounded(ACTIVATIONS[activation].slope(trace.pre)),
                "relu": significant(relu),
                "other": significant(other),
                "relu_height": _heights(relu),
                "other_height": _heights(other),
            }
        },
        props={"gradient_plot_x": slots(D * expansion)},
        html={
            "points": say.points(
                label, int(((trace.pre < REACH[0]) | (trace.pre > REACH[1])).sum())
            ),
            "gradient-key": say.gradient_key(rival_label),
            "verdict": say.verdict(
                rival_label,
                width=D * expansion,
                relu_zeros=int((relu == 0).sum()),
                sizes=np.abs(other[below]).tolist(),
            ),
        },
    )


def facts() -> dict[str, Any]:
    z = np.linspace(-5, 0, 500_001)
    exact = gelu(z)
    error = np.abs(gelu_tanh(z) - exact)
    return {
        "lowest_at": z[exact.argmin()],
        "lowest": exact.min(),
        "worst_at": -z[error.argmax()],
        "worst": error.max(),
        "slope_at_minus_5": gelu_slope(z[:1])[0],
    }
