"""A frame: everything that a view shows for one state, as plain data."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

PRECISE = 10  # decimals, for rows that a learner may check by hand
DRAWN = 3  # decimals, for what is only drawn


@dataclass(frozen=True)
class Frame:
    data: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # source -> its columns
    props: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # Bokeh model -> values
    html: Mapping[str, str] = field(default_factory=dict)  # data-slot -> markup
    css: Mapping[str, float] = field(default_factory=dict)  # custom property -> number

    def pieces(self) -> dict[str, Any]:
        """The frame cut into the pieces that are sent, stored and compared one by one."""
        return {
            **{f"data {s} {c}": v for s, columns in self.data.items() for c, v in columns.items()},
            **{f"props {model}": dict(values) for model, values in self.props.items()},
            **{
                f"html {slot}": re.sub(r"[ \n]+", " ", m).strip() if "<pre" not in m else str(m)
                for slot, m in self.html.items()
            },
            **{f"css {name}": value for name, value in self.css.items()},
        }


def compact(value: object) -> str:
    """JSON without spaces. A `nan` is a bug, and must not reach the screen."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False, ensure_ascii=False)


def rounded(values: ArrayLike, decimals: int = DRAWN) -> Any:
    """Nested lists of rounded numbers, with no negative zero."""
    return (np.round(np.asarray(values, dtype=np.float64), decimals) + 0.0).tolist()


def significant(values: ArrayLike, digits: int = 3) -> list[float]:
    """For numbers of any size, where a tiny one must not become 0."""
    return [float(f"{value:.{digits}g}") + 0.0 for value in np.ravel(values).tolist()]


def bar_columns(values: ArrayLike, decimals: int = DRAWN) -> dict[str, Any]:
    column = rounded(values, decimals)
    return {"index": list(range(len(column))), "value": column}


def weight_columns(*matrices: ArrayLike, digits: int = 3) -> dict[str, Any]:
    """Matrices for a picture's wires, rounded to so many digits of their typical weight."""
    typical = significant([np.sqrt(np.square(matrix).mean()) or 1 for matrix in matrices], 2)
    decimals = digits - 1 - int(np.log10(min(typical)) // 1)
    return {"weights": [rounded(matrix, decimals) for matrix in matrices], "typical": typical}


def reach_columns(**values: ArrayLike) -> dict[str, Any]:
    """For each of a picture's columns, the value whose bar is as long as there is room for."""
    return {name: significant(np.abs(each).max() or 1) for name, each in values.items()}


def image_columns(
    matrix: ArrayLike,
    box: tuple[float, float, float, float] = (0, 0, 1, 1),
    decimals: int = 2,
) -> dict[str, Any]:
    """A heatmap with its first row on top. `box` is left, bottom, width and height."""
    place = {name: [value] for name, value in zip(("x", "y", "dw", "dh"), box, strict=True)}
    return {"image": [rounded(matrix, decimals)], **place}


NO_IMAGE: dict[str, Any] = {name: [] for name in ("image", "x", "y", "dw", "dh")}


def span(start: float, end: float) -> dict[str, float]:
    return {"start": round(float(start), 6), "end": round(float(end), 6)}


def around_zero(*arrays: ArrayLike, least: float = 0.1) -> dict[str, float]:
    """A symmetric range that holds all these values, with a margin."""
    limit = 1.1 * max(least, *(float(np.abs(array).max()) for array in arrays))
    return span(-limit, limit)


def slots(count: int) -> dict[str, float]:
    """The range that holds bars at 0, 1, … count − 1."""
    return span(-0.6, count - 0.4)
