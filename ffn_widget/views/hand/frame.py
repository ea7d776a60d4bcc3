"""The hand view's task, buttons, rows and verdict."""

from dataclasses import astuple, replace
from typing import Any

import numpy as np

from ffn_widget.core.fitting import one_layer_misses
from ffn_widget.core.network import FeedForward, Trace
from ffn_widget.ui.frame import PRECISE, Frame, around_zero, bar_columns, rounded, slots
from ffn_widget.ui.markup import captions
from ffn_widget.views.hand.backward import STEP_DECIMALS
from ffn_widget.views.hand.network import Forward, Weights
from ffn_widget.views.hand.planes import ROUNDING, Window, grid_points
from ffn_widget.views.hand.presets import CORNERS, PRESETS, XOR, Row
from ffn_widget.views.hand.settings import MAX_UNITS, as_changes
from ffn_widget.views.hand.sums import equals, pair, written

# The weights and bias of a second unit, a third, and so on. Each has a line of its own.
NEW_UNITS = ((0, 1, 0), (1, -1, 0), (1, 1, 2), (1, 0, -1), (0, 1, 2), (-1, 1, 2), (0, 1, -2))

say = captions("hand")


def task(preset: str, weights: Weights) -> Frame:
    return Frame(html={"task": say.task(preset, not weights.are_those_of(preset))})


def points(preset: str, x: Row) -> Frame:
    given = PRESETS[preset]
    labels = given.point_names or map(pair, given.points)
    buttons = [(label, at == x) for label, at in zip(labels, given.points, strict=True)]
    return Frame(html={"points": say.points(buttons, sets_target=bool(given.wanted))})


def units(weights: Weights) -> Frame:
    """The two buttons. A new unit's outgoing weights are 0, so it leaves the output as it was."""
    more = fewer = ""
    w1, b1, w2, b2 = astuple(weights)
    if len(b1) < MAX_UNITS:
        *column, bias = NEW_UNITS[len(b1) - 1]
        more = as_changes(np.column_stack([w1, column]), (*b1, bias), (*w2, (0, 0)), b2)
    if len(b1) > 1:
        fewer = as_changes([row[:-1] for row in w1], b1[:-1], w2[:-1], b2)
    return Frame(html={"units": say.units(len(b1), more, fewer)})


def trace(run: Forward) -> Trace:
    return run.trace


def rows(preset: str, run: Forward) -> Frame:
    ffn, shown = run.ffn, run.trace
    other = replace(run, layers=3 - run.layers).trace.output
    held = [run.weights.network(each).trace(run.x) for each in (run.activation, "none", "relu")]
    scale = Window.around([3, *run.x, *held[0].pre, *(y for each in held for y in each.output)])
    reach = around_zero(scale.high)
    return Frame(
        data={
            "input": _bars(shown.x),
            "hidden": {**_bars(shown.hidden), "pre": rounded(shown.pre, PRECISE)},
            "output": {**_bars(shown.output), "other": rounded(other, PRECISE)},
        },
        props={
            **{f"{name}_plot_y": reach for name in ("input", "hidden", "output")},
            "hidden_plot_x": {end: at + 1 for end, at in slots(len(ffn.b1)).items()},
        },
        html={"gap": _gap(ffn, run.x)},
    )


def verdict(preset: str, run: Forward, backward: bool, target: Row) -> Frame:
    ffn, shown = run.ffn, run.trace
    error = shown.output - target
    if preset == "challenge":
        text = _challenge(ffn, run.layers)
    elif backward and not error.any():
        text = say.nothing_to_learn(pair(target))
    elif preset == "fact":
        text = _fact(ffn, run.layers)
    elif (len(ffn.b1), run.activation, run.layers) == (1, "relu", 2):
        z, merged = shown.pre[0], ffn.collapse()(run.x)
        text = say.one_unit(z, written(z), pair(shown.output), pair(merged))
    elif backward:
        text = say.misses(pair(shown.output), pair(target), equals(float(error @ error) / 2))
    else:
        text = _comparison(ffn, run.x, preset)
    return Frame(html={"verdict": text})


def _bars(values: Any) -> dict[str, Any]:
    """Numbered from 1, like x₁ and h₁."""
    return {**bar_columns(values, PRECISE), "index": list(range(1, len(values) + 1))}


def _comparison(ffn: FeedForward, x: Row, preset: str) -> str:
    one = ffn.collapse()
    if ffn.activation == "none":
        return str(say.collapses(pair(ffn(x)), pair(one(x))))
    # The two outputs differ by what the activation changed, carried through W₂.
    grid = grid_points(ffn, Window.of_input(preset, x))
    plainest = np.argsort(np.abs(grid - grid.round()).sum(axis=1), kind="stable")
    seen = ffn.trace(np.vstack([x, PRESETS[preset].points, grid[plainest]]))
    gaps = np.abs((seen.hidden - seen.pre) @ ffn.w2).max(axis=1)
    if gaps[0] > ROUNDING:
        two, merged = pair(ffn(x)), pair(one(x))
        return str(
            say.differs(ffn.activation, two, merged, gap=f"{gaps[0]:.1g}" if two == merged else "")
        )
    untouched = bool((seen.hidden[0] == seen.pre[0]).all())
    elsewhere = pair(seen.x[(gaps > gaps.max() / 10).argmax()]) if gaps.max() > ROUNDING else ""
    return str(say.agrees(ffn.activation, pair(ffn(x)), untouched, elsewhere))


def _gap(ffn: FeedForward, x: Row) -> str:
    two, one = ffn(x), ffn.collapse()(x)
    return str(say.gap(pair(two), pair(one), pair(two - one)))


def _fact(ffn: FeedForward, layers: int) -> str:
    """What “basketball” gets from neither name, from each alone, and from both."""
    outputs = (ffn if layers == 2 else ffn.collapse())(CORNERS)[:, 0]
    is_kept = np.abs(outputs - (0, 0, 0, 1)).max() < ROUNDING
    is_linear = ffn.activation == "none" or layers == 1
    return str(say.fact(*map(written, outputs), is_kept, is_linear))


def _xor_error(outputs: Any) -> float:
    return float(np.mean(np.square(np.subtract(outputs, XOR))))


def best_single_layer() -> float:
    """The lowest error on XOR that any weights and bias can reach, by least squares."""
    return float(np.mean(one_layer_misses(np.array(CORNERS), np.array(XOR)) ** 2))


def _challenge(ffn: FeedForward, layers: int) -> str:
    outputs = (ffn if layers == 2 else ffn.collapse())(CORNERS)[:, 0]
    error, best = _xor_error(outputs), best_single_layer()
    linear = ffn.activation == "none" or layers == 1
    return str(
        say.challenge(
            outputs=pair(outputs),
            wanted=pair(XOR),
            error=equals(error),
            best=written(best),
            outcome="beaten"
            if error < best - ROUNDING
            else "reached"
            if linear and error < best + ROUNDING
            else "above",
        )
    )


def facts() -> dict[str, Any]:
    return {"best": written(best_single_layer()), "step_decimals": STEP_DECIMALS}
