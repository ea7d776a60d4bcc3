"""Calls a student's function, and finds the first thing that is wrong with what it did."""

import inspect
import re
import sys
import tomllib
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ffn_widget.common.resources import asset
from ffn_widget.core.activations import Array
from ffn_widget.reading.tensors.shapes import as_floats
from ffn_widget.teaching.lab.exercises import OUTPUT, Arrays

MESSAGES = tomllib.loads(asset("lab/messages.toml"))

Function = Callable[..., Any]


@dataclass
class Fault(Exception):
    kind: str  # a name among the messages' faults
    name: str = ""  # of the result or the argument that is at fault
    detail: str = ""
    yours: Array | None = None  # that result, where the function gave one

    def __str__(self) -> str:
        return str(MESSAGES["faults"][self.kind]).format(name=self.name, detail=self.detail).strip()

    def is_like(self, other: "Fault") -> bool:
        """Whether they say the same, but for the sizes and other numbers in them."""
        mine, theirs = (re.sub(r"-?\d[\d.]*", "", str(fault)) for fault in (self, other))
        return self.name == other.name and mine == theirs


def differs(yours: Array, right: Array) -> Any:
    """Which entries do. Rounding in float32 is no difference, but GELU's two forms are."""
    return ~(np.abs(yours - right) <= 5e-6 + 5e-7 * np.abs(right).max())


def check_signature(function: object, arguments: tuple[str, ...]) -> None:
    wanted = ", ".join(arguments)
    if isinstance(function, type):
        raise Fault("class", function.__name__)
    if not callable(function):
        raise Fault("not_callable", type(function).__name__)
    try:
        signature = inspect.signature(function)
        signature.bind(*arguments)
    except ValueError:  # A function that is written in C may have no signature.
        return
    except TypeError as error:
        raise Fault("signature", detail=wanted) from error
    if set(signature.parameters) == set(arguments) and tuple(signature.parameters) != arguments:
        raise Fault("signature", detail=wanted)


def find_fault(function: Function, inputs: Arrays, right: Arrays) -> Fault | None:
    try:
        results = results_of(function, inputs, list(right))
    except Fault as fault:
        return fault
    for name, yours in results.items():
        if yours.shape != right[name].shape:
            return Fault(
                "shape", name, f"{yours.shape}, but it should be {right[name].shape}", yours
            )
        if not np.isfinite(yours).all():
            return Fault("not_finite", name, yours=yours)
        if differs(yours, right[name]).any():
            return Fault("numbers", name, yours=yours)
    return None


def results_of(function: Function, inputs: Arrays, names: list[str]) -> Arrays:
    """The function's results for copies of the inputs. Raises a Fault if it gives none."""
    returned, copies = _call(function, inputs)
    if returned is None or returned is ...:
        raise Fault("missing", OUTPUT if names == [OUTPUT] else "the result")
    if names == [OUTPUT]:
        returned = [returned]
    elif len(names) > 2:
        keys = [name.split()[-1] for name in names]
        if not (isinstance(returned, Mapping) and all(key in returned for key in keys)):
            raise Fault("not_the_dict", detail=", ".join(f'"{key}"' for key in reversed(keys)))
        returned = [returned[key] for key in keys]
    elif not (isinstance(returned, tuple | list) and len(returned) == 2):
        raise Fault("not_a_pair")
    for name, copy in copies.items():
        if not np.array_equal(copy, inputs[name]):
            raise Fault("changed", name)
    return dict(zip(names, map(_numbers, names, returned), strict=True))


def _numbers(name: str, value: object) -> Array:
    if value is None or value is ...:
        raise Fault("missing", name)
    if isinstance(value, np.ndarray) and value.dtype == object:  # np.frompyfunc returns these.
        value = value.tolist()
    try:
        return as_floats(name, value).astype(np.float64)
    except ValueError as error:
        raise Fault(
            "not_numbers", name, str(getattr(value, "dtype", type(value).__name__))
        ) from error


def _call(function: Function, inputs: Arrays) -> tuple[Any, Arrays]:
    """What the function returns, and its arguments afterwards. It gets tensors if it needs them."""
    torch = sys.modules.get("torch")  # A function cannot use PyTorch before that is imported.
    errors = []
    for convert in [np.asarray, torch.from_numpy] if torch else [np.asarray]:
        copies = {name: array.copy() for name, array in inputs.items()}
        try:
            return function(*map(convert, copies.values())), copies
        except (Exception, SystemExit) as error:
            errors.append(error)
    wants_tensors = any(sign in str(errors[0]) for sign in ("Tensor", "ndarray"))
    raise Fault("exception", detail=_described(errors[-1] if wants_tensors else errors[0]))


def _described(error: BaseException) -> str:
    """The exception, the student's line that raised it, and what usually causes it."""
    text = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".rstrip(":. ") + "."
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if "-packages" not in frame.filename and frame.line]
    line = f"\nThat was on line {own[-1].lineno}: {own[-1].line}" if own else ""
    hints = (f"\n{hint}" for sign, hint in MESSAGES["exceptions"].items() if sign in text)
    return text + line + next(hints, "")
