"""The gating view's settings, and one row's way through a gated network."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import param

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.network import GatedFeedForward, Trace
from ffn_widget.ui.frame import Frame, around_zero, bar_columns, rounded, weight_columns
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import choice
from ffn_widget.ui.view import Part
from ffn_widget.views import toy
from ffn_widget.views.gating.sums import SumSettings
from ffn_widget.views.own import DRAWN_NUMBERS, DRAWN_UNITS, LEAST_RANGE, OwnNetwork
from ffn_widget.views.toy import TokenRow

GATES: dict[str, ActivationName] = {
    "SwiGLU": "silu",
    "GeGLU": "gelu",
    "ReGLU": "relu",
    N_("no activation"): "none",
}
NEARLY_SHUT = 0.25
SCALES = np.linspace(-2, 2, 21)

say = captions("gating")


def _gate_setting(gates: dict[str, ActivationName], default: ActivationName) -> Any:
    return choice(N_("Gate"), gates, default, N_("The activation on the gate."))


class Settings(SumSettings, toy.ToySettings):
    gate = _gate_setting(GATES, "silu")
    expansion = toy.expansion_setting()
    token = toy.token_setting()


def _drawn(ffn: GatedFeedForward, x: Array, decimals: int) -> Frame:
    trace, width = ffn.trace(x), len(ffn.w2)
    watched = int(np.abs(trace.output[:DRAWN_NUMBERS]).argmax())
    alone = dataclasses.replace(ffn, w2=ffn.w2[:, [watched]])
    scaled, y = alone(SCALES[:, None] * x)[:, 0], float(trace.output[watched])
    units = {"gate": trace.gate, "up": trace.up, "product": trace.hidden}
    data = {name: bar_columns(row[:DRAWN_UNITS], decimals) for name, row in units.items()}
    data["gate"]["pre"] = rounded(trace.pre[:DRAWN_UNITS], decimals)
    curves = {"t": SCALES, "value": scaled, "line": SCALES * y}
    return Frame(
        data={
            **data,
            "input": bar_columns(x[:DRAWN_NUMBERS], decimals),
            "gated_output": bar_columns(trace.output[:DRAWN_NUMBERS], decimals + 3),
            "scaled": {name: rounded(curve, decimals) for name, curve in curves.items()},
        },
        html={
            "verdict": say.verdict(
                ffn.activation,
                shut=int((np.abs(trace.gate) < NEARLY_SHUT).sum()),
                width=width,
                within=NEARLY_SHUT,
                growth=scaled[-1] / y if y else None,
            ),
            "gate-key": say.gate_key(ffn.activation),
            "equation": say.equation(ffn.activation),
            "scaled": say.scaled(watched),
        },
    )


def _wires(ffn: GatedFeedForward) -> Frame:
    drawn = {
        "gate_wires": ffn.w_gate[:DRAWN_NUMBERS, :DRAWN_UNITS],
        "up_wires": ffn.w_up[:DRAWN_NUMBERS, :DRAWN_UNITS],
        "w2_wires": ffn.w2[:DRAWN_UNITS, :DRAWN_NUMBERS],
    }
    return Frame({name: weight_columns(weights) for name, weights in drawn.items()})


def _range(networks: Sequence[GatedFeedForward], x: Array, least: float = 0.1) -> Frame:
    """The axis that holds the curves of all these networks, on all these rows."""
    ends = [ffn(np.vstack([2 * x, -2 * x]))[:, :DRAWN_NUMBERS] for ffn in networks]
    doubled = [2 * ffn(x)[:, :DRAWN_NUMBERS] for ffn in networks]
    return Frame(props={"scaled_plot_y": around_zero(*ends, *doubled, least=least)})


def wires(seed: int, expansion: int) -> Frame:
    return _wires(toy.block(seed).gated_ffn(expansion, "none"))


def rows(row: TokenRow, expansion: int, gate: ActivationName) -> Frame:
    return _drawn(toy.block(row.seed).gated_ffn(expansion, gate), row.x, decimals=3)


def axes(sentence: str, seed: int) -> Frame:
    networks = [toy.block(seed).gated_ffn(e, g) for e in toy.EXPANSIONS for g in GATES.values()]
    return _range(networks, toy.input_rows(sentence, seed))


def arrays(row: TokenRow, expansion: int, gate: ActivationName) -> Trace:
    return toy.block(row.seed).gated_ffn(expansion, gate).trace(row.x)


def of_own(own: OwnNetwork) -> tuple[type[param.Parameterized], list[Part], Callable[..., Trace]]:
    """The settings, and the parts and `arrays` that take the toy's place, for one's own network."""
    gates = (
        GATES
        if own.ffn.activation in GATES.values()
        else GATES | {"tanh-GeGLU": own.ffn.activation}
    )
    networks = {name: dataclasses.replace(own.ffn, activation=name) for name in gates.values()}

    class OwnSettings(SumSettings):
        gate = _gate_setting(gates, own.ffn.activation)
        token = own.token_setting()

    parts: list[Part] = [
        lambda token, gate: _drawn(networks[gate], own.rows[token], decimals=7),
        lambda: _wires(own.ffn),
        lambda token: _range(list(networks.values()), own.rows[[token]], LEAST_RANGE),
    ]
    return OwnSettings, parts, lambda token, gate: networks[gate].trace(own.rows[token])
