"""The forward pass and the merged layer, written out."""

from typing import Any

from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import render
from ffn_widget.views.hand import sums
from ffn_widget.views.hand.network import Forward, Weights
from ffn_widget.views.hand.sums import layer_sums


def page(name: str, /, **values: Any) -> str:
    return render(f"views/hand/{name}.html", written=sums.written, equals=sums.equals, **values)


def forward(run: Forward) -> Frame:
    ffn = run.ffn
    if run.layers == 1:
        one = ffn.collapse()
        outputs = layer_sums(run.x, one.w, one.b, one(run.x))
        return Frame(html={"forward": page("forward", layers=1, outputs=outputs, one=one)})
    trace = ffn.trace(run.x)
    html = page(
        "forward",
        layers=2,
        activation=run.activation,
        units=zip(layer_sums(run.x, ffn.w1, ffn.b1, trace.pre), trace.hidden, strict=True),
        outputs=layer_sums(trace.hidden, ffn.w2, ffn.b2, trace.output),
    )
    return Frame(html={"forward": html})


def merged(weights: Weights) -> Frame:
    ffn = weights.network()
    one = ffn.collapse()
    products = [
        layer_sums(row, ffn.w2, None, result) for row, result in zip(ffn.w1, one.w, strict=True)
    ]
    biases = layer_sums(ffn.b1, ffn.w2, ffn.b2, one.b)
    return Frame(html={"merged": page("merged", one=one, weights=products, biases=biases)})
