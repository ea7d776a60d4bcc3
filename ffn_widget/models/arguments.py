"""Checks on what a programmer passes to a model, so that a wrong type is named."""

from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError, quoted


def check_type(value: object, kind: Any, rule: str) -> None:
    """`rule` says what is wanted, as a sentence without its end."""
    if not isinstance(value, kind):
        raise wrong_type(value, rule)


def wrong_type(value: object, rule: str) -> InputError:
    given = "None" if value is None else f"the {type(value).__name__} {quoted(value)}"
    return InputError(f"{rule}, not {given}.")


def check_flag(name: str, value: object) -> None:
    check_type(value, bool | np.bool_, f"“{name}” is True or False")


def whole(value: Any, rule: str) -> int:
    """Whatever can index a list, such as NumPy's and PyTorch's integers, but not True."""
    if not isinstance(value, bool):
        try:
            return int(value.__index__())
        except (AttributeError, TypeError):
            pass
    raise wrong_type(value, rule)


def index(what: str, value: object, count: int) -> int:
    """One of `count` blocks or tokens, counted from 0."""
    number = whole(value, f"A {what} is a whole number from 0 to {count - 1}")
    if number not in range(count):
        raise InputError(f"There is no {what} {quoted(number)}: use 0 to {count - 1}.")
    return number
