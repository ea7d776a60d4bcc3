"""The forward pass and the merged layer, written out."""

from typing import Any

from ffn_widget.core.activations import ActivationName
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import render
from ffn_widget.views.hand import sums
from ffn_widget.views.hand.network import network
from ffn_widget.views.hand.presets import Matrix, Row
from ffn_widget.views.hand.sums import layer_sums


def page(name: str, /, **values: Any) -> str:
    return render(f"views/hand/{name}.html", written=sums.written, equals=sums.equals, **values)


def forward(
    w1: Matrix, b1: Row, w2: Matrix, b2: Row, x: Row, activation: ActivationName, layers: int
) -> Frame:
    ffn = network(w1, b1, w2, b2, activation)
    if layers == 1:
        one = ffn.collapse()
        outputs = layer_sums(x, one.w, one.b, one(x))
        return Frame(html={"forward": page("forward", layers=1, outputs=outputs, one=one)})
    trace = ffn.trace(x)
    html = page(
        "forward",
        layers=2,
        activation=activation,
        units=zip(layer_sums(x, w1, b1, trace.pre), trace.hidden, strict=True),
        outputs=layer_sums(trace.hidden, w2, b2, trace.output),
    )
    return Frame(html={"forward": html})


def merged(w1: Matrix, b1: Row, w2: Matrix, b2: Row) -> Frame:
    one = network(w1, b1, w2, b2, "none").collapse()
    weights = [layer_sums(row, w2, None, result) for row, result in zip(w1, one.w, strict=True)]
    biases = layer_sums(b1, w2, b2, one.b)
    return Frame(html={"merged": page("merged", one=one, weights=weights, biases=biases)})
