"""The gating view's settings and frame."""

from typing import Any

import numpy as np
import param

from ffn_widget.core.activations import ACTIVATIONS, ActivationName
from ffn_widget.core.counting import gated_width_steps
from ffn_widget.core.network import GatedFeedForward
from ffn_widget.core.toy import D
from ffn_widget.errors import InputError, quoted
from ffn_widget.ui.frame import Frame, around_zero, bar_columns, rounded, slots
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import choice, control
from ffn_widget.ui.spelling import whole_number
from ffn_widget.views import toy

GATES: dict[str, ActivationName] = {
    "SwiGLU": "silu",
    "GeGLU": "gelu",
    "ReGLU": "relu",
    "no activation": "none",
}
MAX_OWN_D = 1_000_000
NEARLY_SHUT = 0.25
SCALES = np.linspace(-2, 2, 21)

say = captions("gating")


def _clean_d(own_d: str) -> str:
    d = whole_number(own_d)
    if own_d.strip() and (d is None or not 1 <= d <= MAX_OWN_D):
        raise InputError(
            f"d cannot be {quoted(own_d)}. Use a whole number from 1 to {MAX_OWN_D:,}."
        )
    return str(d or "")


def _numbers(default: float, *values: float, label: str, **details: Any) -> Any:
    objects = {f"{value:g}": value for value in values}
    return choice(label, objects, default, **details)


class Settings(toy.ToySettings):
    gate = choice("Gate", GATES, "silu")
    expansion = toy.expansion_setting()
    token = toy.token_setting()
    gate_in = param.Integer(
        default=1, bounds=(-3, 3), label="Gate input", metadata=control("slider")
    )
    up_in = param.Integer(default=2, bounds=(-3, 3), label="Up value", metadata=control("slider"))
    d = _numbers(
        4096,
        *(576, 768, 2048, 4096, 5120, 8192),
        label="Row size d",
        kind="select",
        clears=("own_d",),
        replaced_by="own_d",
    )
    multiplier = _numbers(1.0, 1.0, 1.3, 1.5, label="Multiplier")
    multiple = _numbers(256, 1, 256, 1024, 4096, label="Multiple of")
    own_d = param.String(default="", label="Your own d", metadata=control("number", check=_clean_d))


def rows(sentence: str, seed: int, token: int, expansion: int, gate: ActivationName) -> Frame:
    x, ffn = toy.input_rows(sentence, seed)[token], toy.block(seed).gated_ffn(expansion, gate)
    trace = ffn.trace(x)
    watched = int(np.abs(trace.output).argmax())
    scaled, y = ffn(SCALES[:, None] * x)[:, watched], float(trace.output[watched])
    return Frame(
        data={
            "gate": {**bar_columns(trace.gate), "pre": rounded(trace.pre)},
            "up": bar_columns(trace.up),
            "product": bar_columns(trace.hidden),
            "gated_output": bar_columns(trace.output, 6),
            "scaled": {"t": rounded(SCALES), "value": rounded(scaled), "line": rounded(SCALES * y)},
        },
        props={f"{name}_plot_x": slots(D * expansion) for name in ("gate", "up", "product")},
        html={
            "verdict": say.verdict(
                ACTIVATIONS[gate].label,
                shut=int((np.abs(trace.gate) < NEARLY_SHUT).sum()),
                width=D * expansion,
                within=NEARLY_SHUT,
                growth=scaled[-1] / y if y else None,
            ),
            "equation": say.equation(ACTIVATIONS[gate].label),
            "scaled": say.scaled(watched),
        },
    )


def axes(sentence: str, seed: int) -> Frame:
    x, block = toy.input_rows(sentence, seed), toy.block(seed)
    traces = [block.gated_ffn(e, gate).trace(x) for e in toy.EXPANSIONS for gate in GATES.values()]
    factors = around_zero(traces[-1].pre, traces[-1].up)
    return Frame(
        props={
            "gate_plot_y": factors,
            "up_plot_y": factors,
            "product_plot_y": around_zero(*(trace.hidden for trace in traces)),
            "gated_output_plot_y": around_zero(*(trace.output for trace in traces)),
            "scaled_plot_y": around_zero(*(3 * trace.output for trace in traces)),
        }
    )


def one_unit(gate: ActivationName, gate_in: int, up_in: int) -> Frame:
    unit = GatedFeedForward(np.array([[gate_in]]), np.array([[up_in]]), np.ones((1, 1)), gate)
    trace, activation = unit.trace([1.0]), ACTIVATIONS[gate]
    too_late = activation.value(trace.pre * trace.up)[0]
    text = say.one_unit(activation.label, gate_in, up_in, trace.gate[0], trace.hidden[0], too_late)
    return Frame(html={"unit": text})


def calculator(d: int, own_d: str, multiplier: float, multiple: int) -> Frame:
    d = int(own_d or d)
    steps = gated_width_steps(d, multiplier, multiple)
    return Frame(html={"width": say.width(d, multiplier, multiple, *steps)})


def facts() -> dict[str, Any]:
    return {
        "smol": gated_width_steps(576, 1, 256)[-1],
        "llama2": gated_width_steps(4096, 1, 256)[-1],
        "llama3": gated_width_steps(4096, 1.3, 1024)[-1],
    }
