"""The six problems: their numbers, their answers, and what each common slip gives instead.

Their wording is in assets/homework/problems.html, under each function's name.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import N_
from ffn_widget.core.activations import Array
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.ui.spelling import folded

_ENTRIES = np.array([-3.0, -2, -1, 1, 2, 3])
_LARGEST_ANSWER = 60  # of a network's arithmetic


@dataclass(frozen=True)
class Variant:
    given: dict[str, Any]  # all that the question shows; indices count from 0
    answer: float
    slips: dict[str, float]
    working: dict[str, Any]
    state: dict[str, Any]  # the `hand` view's settings that show it, if that view can
    anchor: str = ""  # the part of that view that shows it


def _entries(random: RandomState, *shape: int) -> Array:
    return _ENTRIES[random.randint(len(_ENTRIES), size=shape)]


def _network(random: RandomState, width: int) -> FeedForward:
    shapes = (2, width), (width,), (width, 2), (2,)
    w1, b1, w2, b2 = (_entries(random, *shape) for shape in shapes)
    return FeedForward(w1, b1, w2, b2, "relu")


def _network_and_row(random: RandomState, width: int) -> tuple[FeedForward, Array]:
    """ReLU passes some units and stops others, and none sits at its corner."""
    while True:
        ffn, x = _network(random, width), _entries(random, 2)
        if set(np.sign(ffn.trace(x).pre)) == {-1, 1}:
            return ffn, x


def _weights(ffn: FeedForward) -> dict[str, Array]:
    return {"w1": ffn.w1, "b1": ffn.b1, "w2": ffn.w2, "b2": ffn.b2}


def _state(ffn: FeedForward, x: Array, layers: int = 2) -> dict[str, Any]:
    return _weights(ffn) | {"x": x, "activation": ffn.activation, "layers": layers}


def _misread(ffn: FeedForward) -> dict[str, FeedForward]:
    """The networks that a learner computes by mistake. Two units make the matrices square, so
    that their shapes do not give away which way round they go."""
    return {
        "no_activation": replace(ffn, activation="none"),
        "no_b1": replace(ffn, b1=0 * ffn.b1),
        "no_b2": replace(ffn, b2=0 * ffn.b2),
        "no_biases": replace(ffn, b1=0 * ffn.b1, b2=0 * ffn.b2),
        "w1_transposed": replace(ffn, w1=ffn.w1.T),
        "w2_transposed": replace(ffn, w2=ffn.w2.T),
        "both_transposed": replace(ffn, w1=ffn.w1.T, w2=ffn.w2.T),
    }


def output(random: RandomState) -> Variant:
    (ffn, x), i = _network_and_row(random, 2), random.randint(2)
    trace = ffn.trace(x)
    return Variant(
        given=_weights(ffn) | {"x": x, "i": i},
        answer=trace.output[i],
        slips={name: wrong(x)[i] for name, wrong in _misread(ffn).items()},
        working={"trace": trace},
        state=_state(ffn, x),
    )


def merged_weights(random: RandomState) -> Variant:
    ffn = replace(_network(random, 3), b1=np.zeros(3), b2=np.zeros(2), activation="none")
    i, j = random.permutation(2)  # Off the diagonal, where a transpose shows.
    w, x = ffn.collapse().w, np.eye(2)[i]
    return Variant(
        given={"w1": ffn.w1, "w2": ffn.w2, "i": i, "j": j},
        answer=w[i, j],
        slips={"row_for_column": w[j, i], "entry_by_entry": ffn.w1[i, j] * ffn.w2[i, j]},
        working={"x": x},
        state=_state(ffn, x, layers=1),
        anchor="merged",
    )


def merged_bias(random: RandomState) -> Variant:
    ffn, i = replace(_network(random, 2), activation="none"), random.randint(2)
    wrong = _misread(ffn) | {"w1_for_w2": replace(ffn, w2=ffn.w1)}
    names = "no_b1", "no_b2", "w2_transposed", "w1_for_w2"
    return Variant(
        given=_weights(ffn) | {"i": i},
        answer=ffn.collapse().b[i],
        slips={name: wrong[name].collapse().b[i] for name in names}
        | {"biases_added": (ffn.b1 + ffn.b2)[i]},
        working={},
        state=_state(ffn, np.zeros(2), layers=1),
        anchor="merged",
    )


def gap(random: RandomState) -> Variant:
    (ffn, x), i = _network_and_row(random, 3), random.randint(2)
    ffn = replace(ffn, b2=np.zeros(2))  # It would cancel, so forgetting it would go unnoticed.
    trace, merged, unbiased = ffn.trace(x), ffn.collapse(), replace(ffn, b1=np.zeros(3))
    two, one = trace.output[i], merged(x)[i]
    return Variant(
        given={"x": x, "w1": ffn.w1, "b1": ffn.b1, "w2": ffn.w2, "i": i},
        answer=two - one,
        slips={
            "no_activation": replace(ffn, activation="none")(x)[i] - one,
            "no_b1": unbiased(x)[i] - unbiased.collapse()(x)[i],
            "no_merged_bias": two - unbiased.collapse()(x)[i],
            "merged_transposed": two - replace(merged, w=merged.w.T)(x)[i],
            "reversed_gap": one - two,
        },
        working={"trace": trace, "merged": merged, "one": one},
        state=_state(ffn, x),
        anchor="verdict",
    )


def gradient(random: RandomState) -> Variant:
    """For x, whose gradient adds over the units: so the slope of each unit matters."""
    (ffn, x), i = _network_and_row(random, 2), random.randint(2)
    trace, error = ffn.trace(x), _entries(random, 2)
    target, linear = trace.output - error, replace(ffn, activation="none")
    back = ffn.gradients(x, error)
    no_slope = linear.gradients(x, error)  # With every slope 1, b₁'s gradient is the hidden row's.
    slips = {
        name: wrong.gradients(x, wrong(x) - target)["x"][i] for name, wrong in _misread(ffn).items()
    }
    return Variant(
        given=_weights(ffn) | {"x": x, "target": target, "i": i},
        answer=back["x"][i],
        slips=slips
        | {
            "no_slope": no_slope["x"][i],
            "reversed_error": ffn.gradients(x, -error)["x"][i],
            "not_transposed": ((error @ ffn.w2 * (trace.pre > 0)) @ ffn.w1)[i],
        },
        working={"trace": trace, "error": error, "d_hidden": no_slope["b1"], "d_pre": back["b1"]},
        state=_state(ffn, x) | {"backward": 1, "target": target},
        anchor="input-gradient",
    )


def _sizes(network: FeedForward | GatedFeedForward) -> dict[str, int]:
    return {name: w.size for name, w in vars(network).items() if isinstance(w, np.ndarray)}


def parameters(random: RandomState) -> Variant:
    plain = gated = 0
    while gated <= plain:
        d = random.randint(3, 11)
        width, gated_width = random.randint(d + 1, 4 * d + 1, size=2)
        w, g = np.zeros((d, width)), np.zeros((d, gated_width))
        p = _sizes(FeedForward(w, np.zeros(width), w.T, np.zeros(d)))
        plain, gated = sum(p.values()), sum(_sizes(GatedFeedForward(g, g, g.T)).values())
    more = gated - plain
    return Variant(
        given={"d": d, "width": width, "gated_width": gated_width},
        answer=more,
        slips={
            "no_b1": more + p["b1"],
            "no_b2": more + p["b2"],
            "no_biases": more + p["b1"] + p["b2"],
            "two_matrices": more - g.size,
            "gated_biases": more + 2 * gated_width + d,
        },
        working={"plain": plain, "gated": gated},
        state={},
    )


Problem = Callable[[RandomState], Variant]
PROBLEMS: dict[str, Problem] = {
    N_("An output"): output,
    N_("The merged weights"): merged_weights,
    N_("The merged bias"): merged_bias,
    N_("Two layers against one"): gap,
    N_("A gradient through ReLU"): gradient,
    N_("Plain and gated"): parameters,
}


def find(text: str) -> Problem:
    """By its function's name or its title, however that is spelt."""
    for title, problem in PROBLEMS.items():
        if folded(text) in (folded(problem.__name__), folded(title)):
            return problem
    names = ", ".join(problem.__name__ for problem in PROBLEMS.values())
    raise InputError(f"There is no problem {quoted(text)}. Use one of: {names}.")


def _is_fair(variant: Variant) -> bool:
    """Neither a slip nor a guess of 0 earns the mark, and a wrong number points to one slip."""
    numbers = [variant.answer, *variant.slips.values()]
    small = not variant.state or abs(variant.answer) <= _LARGEST_ANSWER
    return variant.answer != 0 and small and len(set(numbers)) == len(numbers)


def draw(problem: Problem, count: int, seed: int) -> list[Variant]:
    """Distinct variants. Asking for more leaves the first ones as they were."""
    # NumPy keeps this generator's stream fixed, so a key can be made again after an upgrade.
    random = RandomState([seed, *problem.__name__.encode()])
    found: dict[str, Variant] = {}
    while len(found) < count:
        if _is_fair(variant := problem(random)):
            # Asking for another entry of the same network does not make another variant.
            numbers = [v.tolist() for v in variant.given.values() if isinstance(v, np.ndarray)]
            found.setdefault(str(numbers or variant.given), variant)
    return list(found.values())
