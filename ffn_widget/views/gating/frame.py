"""The gating view's settings, and one row's way through a gated network."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import param

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.network import GatedFeedForward, Trace
from ffn_widget.ui.frame import Frame, around_zero, bar_columns, rounded, slots
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import choice
from ffn_widget.ui.view import Part
from ffn_widget.views import toy
from ffn_widget.views.gating.sums import SumSettings
from ffn_widget.views.own import DRAWN_NUMBERS, DRAWN_UNITS, LEAST_RANGE, OwnNetwork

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
            "gated_output": bar_columns(trace.output[:DRAWN_NUMBERS], decimals + 3),
            "scaled": {name: rounded(curve, decimals) for name, curve in curves.items()},
        },
        props={f"{name}_plot_x": slots(min(width, DRAWN_UNITS)) for name in units},
        html={
            "verdict": say.verdict(
                ffn.activation,
                shut=int((np.abs(trace.gate) < NEARLY_SHUT).sum()),
                width=width,
                within=NEARLY_SHUT,
                growth=scaled[-1] / y if y else None,
            ),
            "equation": say.equation(ffn.activation),
            "scaled": say.scaled(watched),
        },
    )


def _ranges(networks: Sequence[GatedFeedForward], x: Array, least: float = 0.1) -> Frame:
    """They hold all these networks, of which the last is the widest, on all these rows."""
    traces = [ffn.trace(x) for ffn in networks]
    outputs = [trace.output[:, :DRAWN_NUMBERS] for trace in traces]
    ends = [ffn(np.vstack([2 * x, -2 * x]))[:, :DRAWN_NUMBERS] for ffn in networks]
    factors = [traces[-1].pre[:, :DRAWN_UNITS], traces[-1].up[:, :DRAWN_UNITS]]
    drawn = {
        "gate": factors,
        "up": factors,
        "product": [trace.hidden[:, :DRAWN_UNITS] for trace in traces],
        "gated_output": outputs,
        "scaled": [*ends, *(2 * each for each in outputs)],
    }
    props = {f"{name}_plot_y": around_zero(*arrays, least=least) for name, arrays in drawn.items()}
    return Frame(props=props | {"gated_output_plot_x": slots(outputs[0].shape[1])})


def rows(sentence: str, seed: int, token: int, expansion: int, gate: ActivationName) -> Frame:
    ffn = toy.block(seed).gated_ffn(expansion, gate)
    return _drawn(ffn, toy.input_rows(sentence, seed)[token], decimals=3)


def axes(sentence: str, seed: int) -> Frame:
    networks = [toy.block(seed).gated_ffn(e, g) for e in toy.EXPANSIONS for g in GATES.values()]
    return _ranges(networks, toy.input_rows(sentence, seed))


def arrays(sentence: str, seed: int, token: int, expansion: int, gate: ActivationName) -> Trace:
    return toy.block(seed).gated_ffn(expansion, gate).trace(toy.input_rows(sentence, seed)[token])


def of_own(own: OwnNetwork) -> tuple[type[param.Parameterized], list[Part], Callable[..., Trace]]:
    """The settings, and what stands for `rows`, `axes` and `arrays`, with one's own network."""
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
        lambda token: _ranges(list(networks.values()), own.rows[[token]], LEAST_RANGE),
    ]
    return OwnSettings, parts, lambda token, gate: networks[gate].trace(own.rows[token])
