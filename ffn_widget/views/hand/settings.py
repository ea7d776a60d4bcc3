"""The hand view's settings. A preset gives every default, and W₁ decides the number of units."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
import param

from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.errors import InputError
from ffn_widget.ui.numbers import WrongLength, parse_matrix, parse_row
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
    message = f"{name} must be {' × '.join(sizes)}, {why}. This is {given[0]} × {given[1]}"
    if given[::-1] in shown:
        message += ", its transpose: swap rows and columns"
        message += " (for a PyTorch layer, paste weight.T)" * (way == 1)
    raise InputError(f"{message}.")


def _row(name: str, text: str, size: int, each: str) -> Row:
    try:
        return tuple(parse_row(text.removeprefix(TRANSPOSED), size))
    except WrongLength as error:
        numbers = f"{size} number{'s' * (size > 1)}"
        raise InputError(f"{name} needs {numbers}, one for each {each}. {error.found}") from error


def _units(w1: Matrix) -> str:
    return f"{len(w1[0])} unit{'s' * (len(w1[0]) > 1)}"


def _w1(w1: str) -> Matrix:
    shapes = [(D, units) for units in range(1, MAX_UNITS + 1)]
    return _matrix("W₁", w1, shapes, f"for {D} inputs and n units, from 1 to {MAX_UNITS}")


def _w2(w1: Matrix, w2: str) -> Matrix:
    return _matrix("W₂", w2, [(len(w1[0]), D)], f"for W₁’s {_units(w1)} and {D} outputs")


def _kept_b1(w1: Matrix, b1: str) -> Row:
    """A new W₁ may have more or fewer units. The others keep their numbers, and new ones get 0."""
    row = [number for numbers in parse_matrix(b1) for number in numbers]
    return (*row, *[0.0] * MAX_UNITS)[: len(w1[0])]


def _kept_w2(w1: Matrix, w2: str) -> Matrix:
    rows = _matrix("W₂", w2, [(n, D) for n in range(1, MAX_UNITS + 1)], f"for {D} outputs")
    return (*rows, *[(0.0,) * D] * MAX_UNITS)[: len(w1[0])]


def _first_b1(preset: str, w1: Matrix) -> Row:
    b1 = PRESETS[preset].b1
    return b1 if len(b1) == len(w1[0]) else (0.0,) * len(w1[0])


def _first_w2(preset: str, w1: Matrix) -> Matrix:
    w2 = PRESETS[preset].w2
    return w2 if len(w2) == len(w1[0]) else tuple(map(tuple, np.eye(len(w1[0]), D).tolist()))


def _activations(preset: str) -> Options:
    labels = {name: ACTIVATIONS[name].label for name in PLAIN_ACTIVATIONS}
    return Options(labels, PRESETS[preset].activation)


def _points(preset: str) -> Options:
    return Options.numbered([pair(x) for x in PRESETS[preset].points], PRESETS[preset].first)


def _array(label: str, doc: str, **details: Any) -> Any:
    metadata = control("matrix", in_downloads=True, **details)
    return param.Array(default=None, label=label, doc=doc, metadata=metadata)


class Settings(param.Parameterized):
    preset = choice(
        "Start from",
        {preset.label: name for name, preset in PRESETS.items()},
        "unit",
        doc="The network whose numbers stand until you change them.",
        kind="select",
        clears=("activation", "layers", "w1", "b1", "w2", "b2", "point", "x", "target"),
    )
    activation = choice("Activation", _activations, doc="What each unit does to its sum.")
    layers = choice(
        "Layers",
        {"2 layers": 2, "1 layer": 1},
        2,
        doc="Two layers, or the one that they merge into.",
    )
    w1 = _array(
        "W₁",
        f"The first layer’s weights: {D} rows, and a column for each of 1 to {MAX_UNITS} units.",
        check=_w1,
        default=lambda preset: PRESETS[preset].w1,
    )
    b1 = _array(
        "b₁",
        "Each unit’s bias.",
        check=lambda w1, b1: _row("b₁", b1, len(w1[0]), "unit of W₁"),
        adapt=_kept_b1,
        default=_first_b1,
    )
    w2 = _array(
        "W₂",
        f"The second layer’s weights: a row for each unit, and {D} columns.",
        check=_w2,
        adapt=_kept_w2,
        default=_first_w2,
    )
    b2 = _array(
        "b₂",
        "Each output’s bias.",
        check=lambda b2: _row("b₂", b2, D, "output"),
        default=lambda preset: PRESETS[preset].b2,
    )
    point = choice("Point", _points, doc="Which of the preset’s inputs to use.", clears=("x",))
    x = _array(
        "x",
        f"The input: {D} numbers.",
        check=lambda x: _row("x", x, D, "input"),
        default=lambda preset, point: PRESETS[preset].points[point],
    )
    backward = param.Boolean(
        default=False,
        label="Backward pass",
        doc="Show the loss and its gradients.",
        metadata=control("switch"),
    )
    target = _array(
        "Target",
        "The output that is wanted. The loss is half the sum of the squared differences.",
        check=lambda target: _row("The target", target, D, "output"),
        default=lambda preset: PRESETS[preset].target,
    )
    rate = choice(
        "Learning rate",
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
