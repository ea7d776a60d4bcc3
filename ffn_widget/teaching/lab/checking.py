"""Tests a student's function, names its mistake, and finds the smallest input that shows it."""

import io
import warnings
from contextlib import redirect_stdout, suppress

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.core.activations import Array
from ffn_widget.teaching.lab.calling import (
    MESSAGES,
    Fault,
    Function,
    check_signature,
    differs,
    find_fault,
    results_of,
)
from ffn_widget.teaching.lab.exercises import EXERCISES, Arrays, Exercise
from ffn_widget.teaching.lab.result import Curves, Result

_SWEEP = np.linspace(-4, 4, 81) + 0.001  # It passes beside ReLU's corner, where any slope is right.


def check(exercise: str, function: Function) -> Result:
    """Test your `function` as one of gelu, gelu_tanh, forward, merge, swiglu or backward.

    The result is true if the function is right. Its `message` says why not, and in a notebook it
    draws itself. What the function prints is shown once, for the input that the message gives.
    """
    name = str(exercise).strip().lower().replace("-", "_")
    if name not in EXERCISES:
        known = ", ".join(EXERCISES)
        raise InputError(f"There is no exercise {quoted(exercise)}. Use one of: {known}.")
    try:
        check_signature(function, EXERCISES[name].arguments)
    except Fault as fault:
        return Result(False, f"Not yet. {fault}")
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        with redirect_stdout(io.StringIO()):
            result, failing = _Check(EXERCISES[name], function).run(MESSAGES["right"][name])
        if failing:
            find_fault(function, failing, EXERCISES[name].answer(*failing.values()))
    return result


class _Check:
    def __init__(self, exercise: Exercise, function: Function) -> None:
        self._exercise, self._function = exercise, function

    def run(self, praise: str) -> tuple[Result, Arrays | None]:
        """The result, and the smallest input that fails, if any does."""
        usual = self._exercise.inputs()
        for inputs in usual:
            if fault := self._fault(inputs):
                return self._failure(fault, inputs, can_be_named=inputs is usual[0])
        remarks = []
        for name, inputs in self._exercise.further_inputs().items():
            if fault := self._fault(inputs):
                if fault.kind not in ("exception", "not_finite"):
                    return self._failure(fault, inputs, can_be_named=False)
                remarks.append(MESSAGES["remarks"][name])
        inputs = next(self._exercise.small_inputs())
        curves = self._curves(inputs, list(self._right(inputs))[-1], 0)
        return Result(True, " ".join(["Right.", praise, *remarks]), curves), None

    def _right(self, inputs: Arrays) -> Arrays:
        return self._exercise.answer(*inputs.values())

    def _fault(self, inputs: Arrays) -> Fault | None:
        return find_fault(self._function, inputs, self._right(inputs))

    def _failure(self, fault: Fault, inputs: Arrays, can_be_named: bool) -> tuple[Result, Arrays]:
        if fault.kind in ("missing", "not_a_pair", "not_the_dict", "not_numbers"):
            return Result(False, f"Not yet. {fault}"), inputs
        mistake = self._mistake(fault, inputs) if can_be_named else ""
        for small in self._exercise.small_inputs():
            if (same := self._fault(small)) and same.is_like(fault):
                fault, inputs = same, small
                break
        lines = [f"Not yet. {fault} {mistake}".strip(), "", MESSAGES["smallest"]]
        lines += [f"  {name} = {_written(array)}" for name, array in inputs.items()]
        curves = None
        if fault.yours is not None:
            right = self._right(inputs)[fault.name]
            lines += [f"For {fault.name}, you gave {_written(fault.yours)}"]
            lines += [f"and it should be {_written(right)}"]
            if fault.kind != "shape":
                curves = self._curves(inputs, fault.name, differs(fault.yours, right).argmax())
        return Result(False, "\n".join(lines), curves), inputs

    def _mistake(self, fault: Fault, inputs: Arrays) -> str:
        """The common mistake that gives the student's numbers, or else how they are wrong."""
        if (yours := fault.yours) is None or fault.kind == "not_finite":
            return ""
        for name, results in self._exercise.mistakes(yours, *inputs.values()).items():
            if any(
                each.shape == yours.shape and not differs(yours, each).any() for each in results
            ):
                return str(MESSAGES["mistakes"][name])
        if fault.kind == "shape":
            return ""
        right = self._right(inputs)[fault.name]
        factor = np.vdot(yours, right) / np.vdot(right, right)
        if not differs(yours, factor * right).any():
            return str(MESSAGES["factor"]).format(factor=f"{factor + 0:.6g}")
        return str(MESSAGES["close"]) if np.abs(yours - right).max() < 1e-3 else ""

    def _curves(self, inputs: Arrays, name: str, entry: int) -> Curves | None:
        """One entry of a result, as the first number of an argument that it depends on varies."""
        for argument, array in inputs.items():
            yours, right = np.full_like(_SWEEP, np.nan), np.empty_like(_SWEEP)
            for step, value in enumerate(_SWEEP):
                varied = inputs | {argument: array.copy()}
                varied[argument].flat[0] = value
                answer = self._right(varied)
                right[step] = answer[name].flat[entry]
                with suppress(Fault, IndexError):
                    yours[step] = results_of(self._function, varied, list(answer))[name].flat[entry]
            if np.ptp(right) > 0:
                labels = _entry(argument, array, 0), _entry(name, answer[name], entry)
                return Curves(*labels, _SWEEP, np.where(abs(yours) < 1e9, yours, np.nan), right)
        return None


def _entry(name: str, array: Array, place: int) -> str:
    index = ", ".join(map(str, np.unravel_index(place, array.shape)))
    return name if array.size == 1 else f"{name}[{index}]"


def _written(array: Array) -> str:
    """The array as a list that can be pasted, unless it is long."""
    numbers = {"float_kind": lambda number: f"{number + 0:.7g}"}
    text = np.array2string(array, separator=", ", formatter=numbers, threshold=40)  # type: ignore[arg-type]
    return " ".join(text.split())
