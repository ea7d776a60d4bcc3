"""The training runs that the view shows: made in batches, and remembered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ffn_widget.common.language import _
from ffn_widget.core.activations import Array
from ffn_widget.core.training import History, Kind, Optimiser, Trial, curve_task, train, xor_task
from ffn_widget.jobs import work, workers
from ffn_widget.jobs.cache import Cache

NETWORKS: tuple[Kind, ...] = ("none", "relu", "gelu", "swiglu")
TASKS = {"curve": curve_task(), "xor": xor_task()}
RATES, BIASES, SEEDS = (0.01, 0.1, 1.0), (0, -2), 5
STEPS = (0, 1, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 400, 500)
_BATCH = 10  # learners at a time. More outgrow the processor's cache, and gain nothing.


class _Setup(NamedTuple):
    together: tuple[str, int, Optimiser]  # task, width and optimiser, which a batch shares
    seed: int
    rate: float
    bias: int


@dataclass(frozen=True, eq=False)
class Runs:
    """One kind of network on several seeds. A diverged seed's loss is infinite."""

    units: int
    parameters: int
    loss: Array  # (steps, seeds)
    correct: NDArray[np.int64]  # (steps, seeds)
    dead: NDArray[np.int64]  # (steps, seeds)
    median: NDArray[np.intp]  # (steps,): the seed that has the median loss at that step
    fit: Array  # (steps, points): that seed's output


_learners: Cache[dict[Kind, Runs]] = Cache(megabytes=64)  # over 700 of the largest
_exports: Cache[dict[Kind, Runs]] = Cache(megabytes=12)  # apart, so that they push no learner out


def runs(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int
) -> dict[Kind, Runs]:
    """Each kind of network on several seeds, of which the first is `seed`."""
    setup = _Setup((task, width, optimiser), seed, rate, bias)
    cache = _exports if work.is_in_bulk() else _learners
    if found := cache.get(setup):
        return found
    work.slow("training", _("Training"), setup)
    if work.is_in_bulk():
        setups = [setup._replace(rate=r, bias=b) for r, b in product(RATES, BIASES)]
    else:
        others = work.other_needs(_BATCH - 1, lambda other: other.together == setup.together)
        setups = list(dict.fromkeys([setup, *others]))
    trained = dict(zip(setups, workers.call("training", _train, setups), strict=True))
    for each, result in trained.items():
        cache.put(each, result)
    return trained[setup]


def _train(setups: Sequence[_Setup]) -> list[dict[Kind, Runs]]:
    """A trial's numbers do not depend on which others are trained beside it."""
    task, width, optimiser = setups[0].together
    trials = [Trial(w.seed + n, w.rate, w.bias) for w in setups for n in range(SEEDS)]

    def progress(kinds_done: int, share: float) -> None:
        work.report(_("Training"), (kinds_done + share) / len(NETWORKS))

    histories = {
        kind: train(kind, TASKS[task], width, optimiser, trials, STEPS, partial(progress, done))
        for done, kind in enumerate(NETWORKS)
    }
    return [
        {kind: _cut(history, first) for kind, history in histories.items()}
        for first in range(0, len(trials), SEEDS)
    ]


def _cut(h: History, first: int) -> Runs:
    seeds = np.arange(first, first + SEEDS)
    loss, correct, dead = h.loss[:, seeds], h.correct[:, seeds], h.dead[:, seeds]
    median = np.argsort(loss, axis=1, kind="stable")[:, SEEDS // 2]
    fit = h.fit[np.arange(len(STEPS)), seeds[median]]
    return Runs(h.units, h.parameters, loss, correct, dead, median, fit)
