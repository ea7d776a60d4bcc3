"""The gating view's two small calculations: one unit by hand, and a gated FFN's width."""

from typing import Any, NamedTuple

import numpy as np
import param

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ACTIVATIONS, ActivationName
from ffn_widget.core.network import GatedFeedForward
from ffn_widget.core.widths import gated_width_steps
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import choice, control

MAX_OWN_D = 1_000_000
TELLING_EXAMPLE = (1, -2)  # a gate input and an up value for which the order matters, with any gate

say = captions("gating")


def _numbers(label: str, doc: str, default: float, *values: float, **details: Any) -> Any:
    return choice(label, {f"{value:g}": value for value in values}, default, doc, **details)


def _small(label: str, doc: str, default: int) -> Any:
    return param.Integer(
        default=default, bounds=(-3, 3), label=label, doc=doc, metadata=control("slider")
    )


class SumSettings(param.Parameterized):
    gate_in = _small(N_("Gate input"), N_("The one unit’s gate, before the activation."), 1)
    up_in = _small(N_("Up value"), N_("The value that the one unit’s gate multiplies."), 2)
    d = _numbers(
        N_("Row size d"),
        N_("The row size that the width is worked out for."),
        4096,
        *(576, 768, 2048, 4096, 5120, 8192),
        kind="select",
        clears=("own_d",),
        replaced_by="own_d",
    )
    multiplier = _numbers(N_("Multiplier"), N_("What 8d/3 is multiplied by."), 1.0, 1.0, 1.3, 1.5)
    multiple = _numbers(
        N_("Multiple of"), N_("What the width is rounded up to."), 256, 1, 256, 1024, 4096
    )
    own_d = param.Integer(
        default=None,
        allow_None=True,
        bounds=(1, MAX_OWN_D),
        label=N_("Your own d"),
        doc=N_("Any row size, in place of the listed ones."),
        metadata=control("number"),
    )


class _Unit(NamedTuple):
    gate_in: int
    up: int
    gate: float
    product: float
    too_late: float  # what the activation would give if it came after the product

    @classmethod
    def of(cls, activation: ActivationName, gate_in: int, up: int) -> "_Unit":
        unit = GatedFeedForward(
            np.array([[gate_in]]), np.array([[up]]), np.ones((1, 1)), activation
        )
        trace = unit.trace([1.0])
        too_late = ACTIVATIONS[activation].value(trace.pre * trace.up)
        return cls(gate_in, up, trace.gate[0], trace.hidden[0], too_late[0])


def one_unit(gate: ActivationName, gate_in: int, up_in: int) -> Frame:
    """Where the order makes no difference, as for ReLU and up > 0, a second example shows one."""
    unit, telling = _Unit.of(gate, gate_in, up_in), _Unit.of(gate, *TELLING_EXAMPLE)
    return Frame(html={"unit": say.one_unit(gate, unit, telling)})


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
