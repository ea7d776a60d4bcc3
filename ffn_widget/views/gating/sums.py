"""The gating view's two small calculations: one unit by hand, and a gated FFN's width."""

from typing import Any

import numpy as np
import param

from ffn_widget.core.activations import ACTIVATIONS, ActivationName
from ffn_widget.core.network import GatedFeedForward
from ffn_widget.core.widths import gated_width_steps
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import choice, control

MAX_OWN_D = 1_000_000

say = captions("gating")


def _numbers(label: str, doc: str, default: float, *values: float, **details: Any) -> Any:
    return choice(label, {f"{value:g}": value for value in values}, default, doc, **details)


def _small(label: str, doc: str, default: int) -> Any:
    return param.Integer(
        default=default, bounds=(-3, 3), label=label, doc=doc, metadata=control("slider")
    )


class SumSettings(param.Parameterized):
    gate_in = _small("Gate input", "The one unit’s gate, before the activation.", 1)
    up_in = _small("Up value", "The value that the one unit’s gate multiplies.", 2)
    d = _numbers(
        "Row size d",
        "The row size that the width is worked out for.",
        4096,
        *(576, 768, 2048, 4096, 5120, 8192),
        kind="select",
        clears=("own_d",),
        replaced_by="own_d",
    )
    multiplier = _numbers("Multiplier", "What 8d/3 is multiplied by.", 1.0, 1.0, 1.3, 1.5)
    multiple = _numbers("Multiple of", "What the width is rounded up to.", 256, 1, 256, 1024, 4096)
    own_d = param.Integer(
        default=None,
        allow_None=True,
        bounds=(1, MAX_OWN_D),
        label="Your own d",
        doc="Any row size, in place of the listed ones.",
        metadata=control("number"),
    )


def one_unit(gate: ActivationName, gate_in: int, up_in: int) -> Frame:
    unit = GatedFeedForward(np.array([[gate_in]]), np.array([[up_in]]), np.ones((1, 1)), gate)
    trace, activation = unit.trace([1.0]), ACTIVATIONS[gate]
    too_late = activation.value(trace.pre * trace.up)[0]
    text = say.one_unit(gate, gate_in, up_in, trace.gate[0], trace.hidden[0], too_late)
    return Frame(html={"unit": text})


def calculator(d: int, own_d: int | None, multiplier: float, multiple: int) -> Frame:
    d = own_d or d
    steps = gated_width_steps(d, multiplier, multiple)
    return Frame(html={"width": say.width(d, multiplier, multiple, *steps)})


def facts() -> dict[str, Any]:
    return {
        "smol": gated_width_steps(576, 1, 256)[-1],
        "llama2": gated_width_steps(4096, 1, 256)[-1],
        "llama3": gated_width_steps(4096, 1.3, 1024)[-1],
    }
