"""The activations view's settings and frame."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import param

from ffn_widget.common.language import N_
from ffn_widget.core.activations import (
    ACTIVATIONS,
    ActivationName,
    gelu,
    gelu_slope,
    gelu_tanh,
    normal_cdf,
)
from ffn_widget.core.network import Trace
from ffn_widget.ui.frame import Frame, rounded, significant
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import choice, control
from ffn_widget.ui.view import Part
from ffn_widget.views import toy
from ffn_widget.views.activations.units import REACH, drawn, shifted
from ffn_widget.views.own import OwnNetwork

CURVED: tuple[ActivationName, ...] = ("relu", "gelu", "gelu_tanh", "silu")
# The second point beside 0 lets ReLU's slope step straight up.
Z = np.sort(np.append(np.round(np.arange(REACH[0], REACH[1] + 0.05, 0.1), 1), 1e-9))

say = captions("activations")


def _shift_setting() -> Any:
    doc = N_("Added to the bias of every hidden unit.")
    return param.Integer(
        default=0, bounds=(-4, 1), label=N_("Bias shift"), doc=doc, metadata=control("slider")
    )


def _compare_setting() -> Any:
    labels: dict[str, str] = {N_("all four"): "all", N_("ReLU and GELU"): "relu-gelu"}
    return choice(N_("Curves"), labels, "all", doc="Which activations are drawn as curves.")


class Settings(toy.ToySettings):
    # The question is about GELU, so the “none” that Collapse asks for must not carry over.
    activation = toy.activation_setting(tuple(ACTIVATIONS), shared=False)
    expansion = toy.expansion_setting()
    token = toy.token_setting()
    shift = _shift_setting()
    compare = _compare_setting()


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


def compared(compare: str) -> Frame:
    names = CURVED if compare == "all" else CURVED[:2]
    lines = {
        f"{name}_{column}_line": {"visible": name in names}
        for name in CURVED
        for column in ("value", "slope")
    }
    return Frame(props=lines, html={"curves-key": say.curves_key(names)})


def chosen_curve(activation: ActivationName) -> Frame:
    chosen = ACTIVATIONS[activation]
    line = {"z": rounded(Z), "value": rounded(chosen.value(Z)), "slope": rounded(chosen.slope(Z))}
    return Frame(data={"chosen": line}, html={"equation": say.equation(activation)})


def units(row: toy.TokenRow, expansion: int, shift: int, activation: ActivationName) -> Frame:
    return drawn(shifted(toy.block(row.seed).ffn(expansion, activation), shift, activation), row.x)


def arrays(row: toy.TokenRow, expansion: int, shift: int, activation: ActivationName) -> Trace:
    return shifted(toy.block(row.seed).ffn(expansion, activation), shift, activation).trace(row.x)


def of_own(own: OwnNetwork) -> tuple[type[param.Parameterized], Part, Callable[..., Trace]]:
    """The settings, and what stands for `units` and `arrays`, with a learner's own network."""

    class OwnSettings(param.Parameterized):
        activation = own.activation_setting()
        token = own.token_setting()
        shift = _shift_setting()
        compare = _compare_setting()

    return (
        OwnSettings,
        lambda token, shift, activation: drawn(
            shifted(own.ffn, shift, activation), own.rows[token]
        ),
        lambda token, shift, activation: shifted(own.ffn, shift, activation).trace(own.rows[token]),
    )


@cache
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
