"""The backward pass for the loss ½ Σ (y − target)², written out, and one step down its gradient."""

from dataclasses import replace

import numpy as np

from ffn_widget.core.activations import ACTIVATIONS, Array
from ffn_widget.core.network import FeedForward
from ffn_widget.reading.numbers import MAX_ENTRY
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions
from ffn_widget.views.hand.network import Forward
from ffn_widget.views.hand.presets import CORNERS, PRESETS, Row
from ffn_widget.views.hand.settings import as_changes
from ffn_widget.views.hand.sums import Sum, layer_sums, written, written_sum
from ffn_widget.views.hand.working import page

STEP_DECIMALS = 6  # keeps the link short

say = captions("hand")


def _loss(error: Array) -> float:
    return float(error @ error) / 2


def _products(row: Row | Array, d_result: Array, gradient: Array) -> list[list[Sum]]:
    """A weight's gradient is the number that comes in, times the gradient of where it goes."""
    return [
        [written_sum([[value, d]], entry) for d, entry in zip(d_result, entries, strict=True)]
        for value, entries in zip(row, gradient, strict=True)
    ]


def gradients(run: Forward, backward: bool, target: Row) -> Frame:
    if not backward:
        return Frame(html={"loss": "", "gradients": ""})
    ffn = run.weights.network(run.activation if run.layers == 2 else "none")
    trace = ffn.trace(run.x)
    error = trace.output - target
    found = ffn.gradients(run.x, error)
    loss = page(
        "loss",
        loss=written_sum([[0.5, e, e] for e in error], _loss(error)),
        errors=[
            written_sum([[y], [-1, t]], e)
            for y, t, e in zip(trace.output, target, error, strict=True)
        ],
    )
    if run.layers == 1:
        d_w = np.outer(run.x, error)
        html = page(
            "gradients",
            layers=1,
            weights=_products(run.x, error, d_w),
            error=error,
            inputs=layer_sums(error, ffn.collapse().w.T, None, found["x"]),
        )
        return Frame(html={"loss": loss, "gradients": html})
    d_hidden, slopes = error @ ffn.w2.T, ACTIVATIONS[run.activation].slope(trace.pre)
    d_pre = found["b1"]
    html = page(
        "gradients",
        layers=2,
        found=found,
        pre=trace.pre,
        silent=(slopes == 0) & (run.activation == "relu"),
        hidden=layer_sums(error, ffn.w2.T, None, d_hidden),
        through=[written_sum([[d, s]], p) for d, s, p in zip(d_hidden, slopes, d_pre, strict=True)],
        into=_products(run.x, d_pre, found["w1"]),
        out=_products(trace.hidden, error, found["w2"]),
        error=error,
        inputs=layer_sums(d_pre, ffn.w1.T, None, found["x"]),
    )
    return Frame(html={"loss": loss, "gradients": html})


def aim(preset: str, x: Row, backward: bool, target: Row) -> Frame:
    """A target stays when x is moved by hand, and may then be another than the task's."""
    given = PRESETS[preset]
    is_other = backward and given.wanted and x in CORNERS and target[0] != given.target_at(x)[0]
    return Frame(html={"aim": say.other_target(written(given.target_at(x)[0])) if is_other else ""})


def _stepped(ffn: FeedForward, x: Row, target: Row, rate: float) -> FeedForward:
    found = ffn.gradients(x, ffn(x) - target)

    def moved(name: str) -> Array:
        weights: Array = getattr(ffn, name)
        after = np.round(weights - rate * found[name], STEP_DECIMALS)
        return np.where(found[name] == 0, weights, after)

    return replace(ffn, w1=moved("w1"), b1=moved("b1"), w2=moved("w2"), b2=moved("b2"))


def step(run: Forward, backward: bool, target: Row, rate: float) -> Frame:
    if not backward or run.layers == 1:
        return Frame(html={"step": say.no_step() if backward else ""})
    ffn = run.ffn
    after = _stepped(ffn, run.x, target, rate)
    weights = (after.w1, after.b1, after.w2, after.b2)
    if max(np.abs(each).max() for each in weights) > MAX_ENTRY:
        return Frame(html={"step": say.step_too_far(MAX_ENTRY)})
    now, then = (_loss(each(run.x) - target) for each in (ffn, after))
    return Frame(html={"step": say.step(as_changes(*weights), written(then), rises=then > now)})
