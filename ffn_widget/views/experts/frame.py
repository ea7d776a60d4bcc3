"""The experts view's settings and frame."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import param

from ffn_widget.common.language import N_, grouped
from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array
from ffn_widget.core.experts import Mixture, MixtureTrace, toy_mixture
from ffn_widget.core.fitting import one_layer_misses
from ffn_widget.core.network import FeedForward, Trace
from ffn_widget.core.toy import D, draw
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import (
    PRECISE,
    Frame,
    bar_columns,
    reach_columns,
    rounded,
    significant,
    span,
    weight_columns,
)
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.views import toy
from ffn_widget.views.toy import TokenRow

MAX_EXPERTS = 8
EXPANSION = 4
EXPERT_SIZE = 2 * D * D * EXPANSION + D * EXPANSION + D  # two matrices, and their biases
TRIAL_ROWS = 200
STEPS = np.linspace(0, 1, 41)

say = captions("experts")
_expert = cache(say.expert)  # It has no words, and is slow to write.


def _top_options(experts: int) -> Options:
    return Options({n: str(n) for n in range(1, experts + 1)}, min(2, experts))


class Settings(toy.ToySettings):
    experts = param.Integer(
        default=MAX_EXPERTS,
        bounds=(1, MAX_EXPERTS),
        label=N_("Experts"),
        doc=N_("How many FFNs the block holds."),
        metadata=control("slider"),
    )
    top = choice(
        N_("Run"), _top_options, doc=N_("How many experts run for each token."), kind="slider"
    )
    activation = toy.activation_setting()
    token = toy.token_setting()


@remembered(megabytes=64)
def _largest(seed: int) -> Mixture:
    return toy_mixture(toy.block(seed), MAX_EXPERTS, 1, EXPANSION, "none")


def _mixture(seed: int, experts: int, top: int, activation: ActivationName) -> Mixture:
    whole = _largest(seed)
    held = [replace(each, activation=activation) for each in whole.experts[:experts]]
    return Mixture(whole.w_router[:, :experts], held, top)


@remembered(megabytes=8)
def _trace(
    sentence: str, seed: int, experts: int, top: int, activation: ActivationName = "none"
) -> MixtureTrace:
    """The router does not depend on the activation."""
    return _mixture(seed, experts, top, activation).trace(toy.input_rows(sentence, seed))


def input_row(row: TokenRow) -> Frame:
    return Frame({"input": bar_columns(row.x, PRECISE)}, html={"input": say.input(row.word)})


def wires(seed: int) -> Frame:
    """A matrix for each expert. The router's is one column."""
    whole = _largest(seed)
    experts = [each for each in whole.experts if isinstance(each, FeedForward)]
    matrices = {
        "router_wires": list(whole.w_router.T[..., None]),
        "w1_wires": [expert.w1 for expert in experts],
        "w2_wires": [expert.w2 for expert in experts],
    }
    return Frame({name: weight_columns(*each, digits=2) for name, each in matrices.items()})


def units(row: TokenRow, activation: ActivationName) -> Frame:
    """Every expert's hidden row. The picture draws those that run."""
    pre = np.array([expert.trace(row.x).pre for expert in _largest(row.seed).experts])
    return Frame({"units": {"value": rounded(ACTIVATIONS[activation].value(pre), 2)}})


def routing(row: TokenRow, experts: int, top: int) -> Frame:
    trace, token = _trace(row.sentence, row.seed, experts, top), row.token
    chosen, weights = trace.chosen[token], trace.weights[token]
    scores = bar_columns(trace.scores[token]) | {"weight": significant(weights, 4)}
    running = [int(i) for i in np.argsort(-weights, stable=True)[:top]]
    return Frame(
        data={"scores": scores, "reach": reach_columns(scores=trace.scores)},
        html={
            "choice": say.choice(row.word, running, experts),
            "experts": say.experts(chosen, weights, _expert),
        },
    )


def outputs(row: TokenRow, experts: int, top: int, activation: ActivationName) -> Frame:
    trace, token = _trace(row.sentence, row.seed, experts, top, activation), row.token
    weights, own = trace.weights[token].tolist(), trace.outputs[token].tolist()
    drawn = [*trace.weighted[token], trace.output[token]]
    terms = [(i, weights[i], own[i]) for i in np.flatnonzero(trace.chosen[token]).tolist()]
    return Frame(
        data={
            "weighted": bar_columns(trace.weighted[token]),
            "output": bar_columns(trace.output[token], PRECISE),
            "reach": reach_columns(weighted=drawn, output=drawn),
        },
        html={"terms": say.terms(terms, trace.output[token].tolist())},
    )


def load(sentence: str, seed: int, experts: int, top: int) -> Frame:
    trace = _trace(sentence, seed, experts, top)
    tokens = trace.chosen.sum(axis=0).tolist()
    return Frame(html={"routes": say.routes(sentence.split(), trace.chosen, trace.weights, tokens)})


def sizes(experts: int, top: int) -> Frame:
    router = D * experts
    held, used = experts * EXPERT_SIZE + router, top * EXPERT_SIZE + router
    most = MAX_EXPERTS * (EXPERT_SIZE + D)
    return Frame(
        html={
            "held": grouped(held),
            "used": grouped(used),
            "saving": say.saving(experts, top, held, used),
            "sizes": say.sizes(experts, top, EXPERT_SIZE, D, held, used),
        },
        css={"held": round(held / most, 4), "used": round(used / most, 4)},
    )


def _path(seed: int) -> Array:
    """Rows along the straight line between two random ones."""
    start, end = draw(seed, "walk", 2, D)
    rows: Array = start + STEPS[:, None] * (end - start)
    return rows


@remembered(megabytes=1)
def _watched(seed: int) -> int:
    """The output in which a change of expert is easiest to see. It is the same in every state."""
    steps = np.diff(_largest(seed)(_path(seed)), axis=0)
    return int(np.abs(steps).max(axis=0).argmax())


def straightness(seed: int, experts: int, top: int, activation: ActivationName) -> Frame:
    """Fit one layer to the mixture. With one expert and no activation, nothing is left over."""
    mixture, x = _mixture(seed, experts, top, activation), draw(seed, "trial", TRIAL_ROWS, D)
    y = mixture(x)
    miss = float(np.linalg.norm(one_layer_misses(x, y)) / np.linalg.norm(y))
    miss = miss if miss > 1e-9 else 0  # Less is rounding.
    walk = mixture(_path(seed))[:, _watched(seed)]
    return Frame(
        data={
            "walk": {"t": rounded(STEPS), "value": rounded(walk, 2)},
            "chord": {"t": [0, 1], "value": rounded(walk[[0, -1]], 2)},
        },
        html={
            "collapse": say.collapse(miss, experts, top) if activation == "none" else "",
            "fit": say.fit(miss, TRIAL_ROWS),
        },
    )


def walk_axis(seed: int) -> Frame:
    """A mixture's output lies among its experts' own, so this axis holds every state."""
    mixtures = [_mixture(seed, MAX_EXPERTS, 1, name) for name in toy.PLAIN_ACTIVATIONS]
    x = _path(seed)
    outputs = [expert(x) for mixture in mixtures for expert in mixture.experts]
    values = np.array(outputs)[..., _watched(seed)]
    return Frame(
        props={"walk_plot_y": span(values.min() - 0.2, values.max() + 0.2)},
        html={"watched": say.watched(_watched(seed))},
    )


def arrays(row: TokenRow, experts: int, top: int, activation: ActivationName) -> Trace:
    """The hidden row is all the experts' hidden rows, end to end, with zeros for the idle ones."""
    x, mixture = row.x, _mixture(row.seed, experts, top, activation)
    trace, each = mixture.trace(x), [expert.trace(x) for expert in mixture.experts]
    pre = np.where(trace.chosen[:, None], [t.pre for t in each], 0)
    hidden = np.where(trace.chosen[:, None], [t.hidden for t in each], 0)
    return Trace(x, pre.ravel(), hidden.ravel(), trace.output)


def facts() -> dict[str, Any]:
    return {"d": D, "width": D * EXPANSION}
