"""What a check tells the student, in words and as a plot."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from jinja2 import Template

from ffn_widget.common.resources import asset
from ffn_widget.core.activations import Array


@dataclass(frozen=True, eq=False)
class Curves:
    x_label: str
    y_label: str
    x: Array
    yours: Array  # NaN where the student's function gave no number
    right: Array


@dataclass(frozen=True)
class Result:
    """True if the function is right. `message` says so, or says what is wrong."""

    passed: bool
    message: str
    curves: Curves | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        """Notebooks call this to draw the result."""
        plots = []
        if curves := self.curves:
            plots.append(_plot(curves.y_label, right=curves.right, yours=curves.yours))
            gap = curves.yours - curves.right
            if not self and 0 < np.abs(gap).max() < 0.05 * np.ptp(curves.right):  # too small to see
                plots.append(_plot("yours − the right one", yours=gap))
        template: Template = Template(asset("lab/result.html"), autoescape=True)
        return template.render(result=self, plots=plots)


def _plot(title: str, **lines: Array) -> dict[str, Any]:
    """The lines as SVG paths, in a box that is 100 wide and 100 high."""
    values = np.concatenate([[0], *lines.values()])
    low, high = values[np.isfinite(values)].min(), values[np.isfinite(values)].max()

    def path(line: Array) -> str:
        heights = 100 * (high - line) / (high - low)
        drawn = np.isfinite(heights)
        points = zip(np.linspace(0, 100, len(line)), heights, drawn, [False, *drawn], strict=False)
        return " ".join(
            f"{'L' if joins else 'M'}{x:.1f} {y:.1f}" for x, y, ok, joins in points if ok
        )

    paths = {name: path(line) for name, line in lines.items()}
    return {"title": title, "low": low, "high": high, "paths": paths}
