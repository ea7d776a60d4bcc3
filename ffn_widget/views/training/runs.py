"""The training runs that the view shows."""

from dataclasses import dataclass
from functools import partial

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


_trained: Cache[dict[Kind, Runs]] = Cache(megabytes=64)  # over 700 of the largest


def runs(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int
) -> dict[Kind, Runs]:
    """Each kind of network on several seeds, of which the first is `seed`."""
    setup = (seed, task, width, optimiser, rate, bias)
    if not (found := _trained.get(setup)):
        work.slow("training", _("Training"), setup)
        _trained.put(setup, found := workers.call("training", _train, *setup))
    return found


def _train(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int
) -> dict[Kind, Runs]:
    trials = [Trial(seed + n, rate, bias) for n in range(SEEDS)]

    def progress(kinds_done: int, share: float) -> None:
        work.report(_("Training"), (kinds_done + share) / len(NETWORKS))

    return {
        kind: _with_median(
            train(kind, TASKS[task], width, optimiser, trials, STEPS, partial(progress, done))
        )
        for done, kind in enumerate(NETWORKS)
    }


def _with_median(h: History) -> Runs:
    median = np.argsort(h.loss, axis=1, kind="stable")[:, SEEDS // 2]
    fit = h.fit[np.arange(len(STEPS)), median]
    return Runs(h.units, h.parameters, h.loss, h.correct, h.dead, median, fit)
