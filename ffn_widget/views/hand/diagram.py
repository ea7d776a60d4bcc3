"""The network as nodes and edges. Positions are in the viewBox of layout.html's diagram."""

from typing import Any

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import fixed, number, render
from ffn_widget.views.hand.network import Forward, Weights
from ffn_widget.views.hand.presets import Row

ENDS = (72, 148)  # the heights of the two inputs, and of the two outputs
INPUTS, UNITS, OUTPUTS = 46, (136, 224), 314  # where edges begin and end
ROOMY = 4  # Up to this many units, there is room to write the weights and biases too.


def short(value: float) -> str:
    """A number that fits in a node. The working has more of its digits."""
    if abs(value) >= 10_000:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
    decimals = 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0
    near = round(float(value), decimals)
    if abs(near - value) < 1e-12:
        return number(near, 4)
    return fixed(near, decimals) if near else "≈0"


def _heights(units: int) -> list[int]:
    gap = min(76, 176 / units)
    return [round(110 + gap * (unit - (units - 1) / 2)) for unit in range(units)]


def _edge(
    weight: float, heaviest: float, start: Row, end: Row, label_at: float, unit: int = 0
) -> dict[str, Any]:
    return {
        "path": "M{} {}L{} {}".format(*start, *end),
        "sign": "positive" if weight > 0 else "negative" if weight < 0 else "zero",
        "width": round(0.8 + 5 * abs(weight) / heaviest, 1),
        "label": short(weight),
        "at": [round(a + label_at * (b - a)) for a, b in zip(start, end, strict=True)],
        "unit": unit,
    }


def _heaviest(*matrices: Array) -> float:
    return max(3.0, *(float(np.abs(matrix).max()) for matrix in matrices))


def edges(weights: Weights, layers: int) -> Frame:
    ffn = weights.network()
    near = 0.5 if len(ffn.b1) == 1 else 0.26 if len(ffn.b1) < ROOMY else 0.2  # a label, to its unit
    if layers == 1:
        w = ffn.collapse().w
        drawn = [
            _edge(float(w[i, j]), _heaviest(w), (INPUTS, ENDS[i]), (OUTPUTS, ENDS[j]), 0.78)
            for i, j in np.ndindex(w.shape)
        ]
    else:
        most, drawn = _heaviest(ffn.w1, ffn.w2), []
        for j, height in enumerate(_heights(len(ffn.b1))):
            for i, end in enumerate(ENDS):
                drawn += [
                    _edge(
                        weights.w1[i][j], most, (INPUTS, end), (UNITS[0], height), 1 - near, j + 1
                    ),
                    _edge(weights.w2[j][i], most, (UNITS[1], height), (OUTPUTS, end), near, j + 1),
                ]
    brief = all(len(edge["label"]) <= 3 for edge in drawn)
    labelled = layers == 1 or len(ffn.b1) <= (ROOMY if brief else ROOMY // 2)
    return Frame(html={"edges": render("views/hand/edges.html", edges=drawn, labelled=labelled)})


def nodes(preset: str, run: Forward) -> Frame:
    ffn = run.ffn
    trace, one = ffn.trace(run.x), ffn.collapse()
    units = zip(_heights(len(ffn.b1)), trace.pre, trace.hidden, ffn.b1, strict=True)
    html = render(
        "views/hand/nodes.html",
        short=short,
        ends=ENDS,
        x=run.x,
        units=list(units) if run.layers == 2 else [],
        roomy=len(ffn.b1) <= ROOMY,
        activation=run.activation,
        is_fact=preset == "fact",
        y=trace.output if run.layers == 2 else one(run.x),
        biases=ffn.b2 if run.layers == 2 else one.b,
    )
    return Frame(html={"nodes": html})
