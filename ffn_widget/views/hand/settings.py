"""The hand view's settings. A preset gives every default, and W₁ decides the number of units."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
import param

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_, _, ngettext
from ffn_widget.reading.numbers import MAX_ENTRY, WrongLength, parse_matrix, parse_row
from ffn_widget.ui.markup import activation_label
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.ui.spelling import as_text
from ffn_widget.views.hand.presets import PRESETS, Matrix, Row
from ffn_widget.views.hand.sums import pair
from ffn_widget.views.toy import PLAIN_ACTIVATIONS

D = 2
MAX_UNITS = 8
# Where matrices are shown transposed, script/features/matrix.js sends its text after this.
TRANSPOSED = "columns:"


def _matrix(name: str, text: str, shapes: list[tuple[int, int]], why: str) -> Matrix:
    """A matrix with one of these shapes. A message gives shapes as the learner sees them."""
    way = -1 if text.startswith(TRANSPOSED) else 1
    rows = parse_matrix(text.removeprefix(TRANSPOSED))
    given, shown = (len(rows), len(rows[0])), [shape[::way] for shape in shapes]
    if given in shown:
        return tuple(map(tuple, rows) if way == 1 else zip(*rows, strict=True))
    sizes = [str(a) if a == b else "n" for a, b in zip(shown[0], shown[-1], strict=True)]
    needed = _("%(name)s must be %(shape)s.", name=name, shape=" × ".join(sizes))
    shape = "{} × {}".format(*given)
    if given[::-1] not in shown:
        found = _("This is %(shape)s.", shape=shape)
    elif way == 1:
        found = _(
            "This is %(shape)s, its transpose: swap rows and columns (for a PyTorch layer, paste "
            "weight.T).",
            shape=shape,
        )
    else:
        found = _("This is %(shape)s, its transpose: swap rows and columns.", shape=shape)
    raise InputError(f"{needed} {why} {found}")


def _row(text: str, size: int, needed: str) -> Row:
    try:
        return tuple(parse_row(text.removeprefix(TRANSPOSED), size))
    except WrongLength as error:
        raise InputError(f"{needed} {error.found}") from error


def _w1(w1: str) -> Matrix:
    shapes = [(D, units) for units in range(1, MAX_UNITS + 1)]
    why = _("There are 2 inputs, and n units, from 1 to %(most)s.", most=MAX_UNITS)
    return _matrix("W₁", w1, shapes, why)


def _b1(w1: Matrix, b1: str) -> Row:
    needed = ngettext(
        "b₁ needs %(num)s number, for the unit of W₁.",
        "b₁ needs %(num)s numbers, one for each unit of W₁.",
        len(w1[0]),
    )
    return _row(b1, len(w1[0]), needed)


def _w2(w1: Matrix, w2: str) -> Matrix:
    why = ngettext(
        "W₁ has %(num)s unit, and there are 2 outputs.",
        "W₁ has %(num)s units, and there are 2 outputs.",
        len(w1[0]),
    )
    return _matrix("W₂", w2, [(len(w1[0]), D)], why)


def _kept_b1(w1: Matrix, b1: str) -> Row:
    """A new W₁ may have more or fewer units. The others keep their numbers, and new ones get 0."""
    row = [number for numbers in parse_matrix(b1) for number in numbers]
    return (*row, *[0.0] * MAX_UNITS)[: len(w1[0])]


def _kept_w2(w1: Matrix, w2: str) -> Matrix:
    rows = _matrix("W₂", w2, [(n, D) for n in range(1, MAX_UNITS + 1)], _("There are 2 outputs."))
    return (*rows, *[(0.0,) * D] * MAX_UNITS)[: len(w1[0])]


def _first_b1(preset: str, w1: Matrix) -> Row:
    b1 = PRESETS[preset].b1
    return b1 if len(b1) == len(w1[0]) else (0.0,) * len(w1[0])


def _first_w2(preset: str, w1: Matrix) -> Matrix:
    w2 = PRESETS[preset].w2
    return w2 if len(w2) == len(w1[0]) else tuple(map(tuple, np.eye(len(w1[0]), D).tolist()))


def _activations(preset: str) -> Options:
    labels = {name: activation_label(name) for name in PLAIN_ACTIVATIONS}
    return Options(labels, PRESETS[preset].activation)


def _points(preset: str) -> Options:
    return Options.numbered([pair(x) for x in PRESETS[preset].points], PRESETS[preset].first)


def _beyond_the_presets(preset: str, reach: float) -> float:
    return reach if reach > -PRESETS[preset].window[0] else 0


def _array(label: str, doc: str, **details: Any) -> Any:
    metadata = control("matrix", in_downloads=True, **details)
    return param.Array(default=None, label=label, doc=doc, metadata=metadata)


class Settings(param.Parameterized):
    preset = choice(
        N_("Start from"),
        {preset.label: name for name, preset in PRESETS.items()},
        "unit",
        doc="The network whose numbers stand until you change them.",
        kind="select",
        clears=("activation", "layers", "w1", "b1", "w2", "b2", "point", "x", "reach", "target"),
    )
    activation = choice(N_("Activation"), _activations, doc="What each unit does to its sum.")
    layers = choice(
        N_("Layers"),
        {N_("2 layers"): 2, N_("1 layer"): 1},
        2,
        doc="Two layers, or the one that they merge into.",
    )
    w1 = _array(
        "W₁",
        "The first layer’s weights: 2 rows, and a column for each of 1 to 8 units.",
        check=_w1,
        default=lambda preset: PRESETS[preset].w1,
    )
    b1 = _array(
        "b₁",
        "Each unit’s bias.",
        check=_b1,
        adapt=_kept_b1,
        default=_first_b1,
    )
    w2 = _array(
        "W₂",
        "The second layer’s weights: a row for each unit, and 2 columns.",
        check=_w2,
        adapt=_kept_w2,
        default=_first_w2,
    )
    b2 = _array(
        "b₂",
        "Each output’s bias.",
        check=lambda b2: _row(b2, D, _("b₂ needs 2 numbers, one for each output.")),
        default=lambda preset: PRESETS[preset].b2,
    )
    point = choice(
        N_("Point"), _points, doc="Which of the preset’s inputs to use.", clears=("x", "reach")
    )
    x = _array(
        "x",
        "The input: 2 numbers.",
        check=lambda x: _row(x, D, _("x needs 2 numbers, one for each input.")),
        clears=("reach",),
        default=lambda preset, point: PRESETS[preset].points[point],
    )
    reach = param.Number(
        default=0,
        bounds=(0, MAX_ENTRY),
        label=N_("Reach of the input plane"),
        doc="While x is dragged the plane keeps its size. At 0 it is as small as x allows.",
        metadata=control("number", check=_beyond_the_presets),
    )
    backward = param.Boolean(
        default=False,
        label=N_("Backward pass"),
        doc="Show the loss and its gradients.",
        metadata=control("switch"),
    )
    target = _array(
        N_("Target"),
        "The output that is wanted. The loss is half the sum of the squared differences.",
        check=lambda target: _row(target, D, _("The target needs 2 numbers, one for each output.")),
        default=lambda preset, x: PRESETS[preset].target_at(x),
    )
    rate = choice(
        N_("Learning rate"),
        {"0.001": 0.001, "0.01": 0.01, "0.1": 0.1},
        0.01,
        doc="A step moves each weight by this much of its gradient.",
        live_only=True,
        in_downloads=True,
    )


def as_changes(w1: object, b1: object, w2: object, b2: object) -> str:
    """What a button sets, to put these weights in place."""
    weights = {"w1": w1, "b1": b1, "w2": w2, "b2": b2}
    return urlencode({name: as_text(value) for name, value in weights.items()}, safe=",")
