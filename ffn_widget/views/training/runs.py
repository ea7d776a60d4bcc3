"""The training runs that the view shows.

At a high learning rate, one rounding changes a whole run. Saved links keep their numbers only
while the arithmetic, here and in the core, keeps its order.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ffn_widget.common.language import N_, _
from ffn_widget.core.activations import ACTIVATIONS, Array
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.core.toy import draw
from ffn_widget.core.training import Optimiser, train
from ffn_widget.jobs.progress import report
from ffn_widget.jobs.slow import slow

Kind = Literal["none", "relu", "gelu", "swiglu"]

NETWORKS: tuple[Kind, ...] = ("none", "relu", "gelu", "swiglu")
RATES, BIASES, SEEDS = (0.01, 0.1, 1.0), (0, -2), 5
STEPS = (0, 1, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 400, 500)
DIVERGED = 1e6  # A loss above this is not coming back.


@dataclass(frozen=True, eq=False)
class Task:
    x: Array  # (examples, inputs)
    y: Array  # (examples, 1)
    probe: Array  # (points, inputs): where the fit is drawn


def _curve() -> Task:
    x, probe = np.linspace(-1.5, 1.5, 25)[:, None], np.linspace(-1.5, 1.5, 49)[:, None]
    return Task(x, np.sin(3 * x) + 0.5 * np.cos(5 * x), probe)


def _xor(side: int = 12) -> Task:
    """XOR with false as −1 and true as +1."""
    x = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
    centres = (np.arange(side) + 0.5) * 3 / side - 1.5
    probe = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
    return Task(x, -x[:, :1] * x[:, 1:], probe)


TASKS = {"curve": _curve(), "xor": _xor()}


@dataclass(frozen=True, eq=False)
class Runs:
    """One kind of network on several seeds. A diverged seed's loss is infinite."""

    units: int
    parameters: int
    loss: Array  # (steps, seeds): the mean squared error
    correct: NDArray[np.int64]  # (steps, seeds): examples at least 0.5 on the right side of 0
    dead: NDArray[np.int64]  # (steps, seeds): units whose slope is 0 on every example
    median: NDArray[np.intp]  # (steps,): the seed that has the median loss at that step
    fit: Array  # (steps, points): that seed's output


class _Stack(FeedForward):
    """Many networks that train at once, since `@` multiplies stacks of matrices pair by pair."""

    def __post_init__(self) -> None:
        """Every weight has one more axis than a single network may have."""


class _GatedStack(GatedFeedForward):
    def __post_init__(self) -> None:
        """Likewise."""


def starting_weights(kind: Kind, inputs: int, width: int, seed: int, bias: float) -> dict[str, Any]:
    """A gated network has no biases. In their place is a row of weights for an input of 1."""
    if kind == "swiglu":  # It has three matrices, so fewer units make about as many parameters.
        width = round(((inputs + 2) * width + 1) / (2 * inputs + 3))

    def normal(name: str, rows: int, fan_in: int) -> Array:
        return draw(seed, f"train {name}", rows, width) / math.sqrt(fan_in)

    w1, b1 = 0.5 * normal("w1", inputs, inputs), bias + 0.25 * normal("b1", 1, 1)
    w2 = normal("w2", 1, width).T
    if kind == "swiglu":
        w_up = normal("w_up", inputs + 1, inputs + 1)
        return {"w_gate": np.concatenate([w1, b1]), "w_up": w_up, "w2": w2}
    return {"w1": w1, "b1": b1, "w2": w2, "b2": np.zeros((1, 1))}


def runs(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int
) -> dict[Kind, Runs]:
    """Each kind of network on several seeds, of which the first is `seed`."""
    # Every state of the default seed is stored, and a stack of six trains in the time of two.
    pairs = tuple(product(RATES, BIASES)) if seed == 0 else ((rate, bias),)
    return train_each_kind(seed, task, width, optimiser, pairs)[pairs.index((rate, bias))]


@slow("training", N_("Training"), megabytes=64)
def train_each_kind(
    seed: int, task: str, width: int, optimiser: Optimiser, pairs: Sequence[tuple[float, float]]
) -> list[dict[Kind, Runs]]:
    """The runs for each pair of a rate and a bias."""
    inputs = TASKS[task].x.shape[1]
    rates = np.repeat([rate for rate, _bias in pairs], SEEDS)[:, None, None]
    by_kind = []
    for kind in NETWORKS:
        starts = [
            starting_weights(kind, inputs, width, seed + n, bias)
            for _rate, bias in pairs
            for n in range(SEEDS)
        ]
        with np.errstate(over="ignore", invalid="ignore"):  # A diverged run ends in ∞ and NaN.
            by_kind.append(_train_stack(kind, starts, TASKS[task], rates, optimiser))
    return [dict(zip(NETWORKS, each, strict=True)) for each in zip(*by_kind, strict=True)]


def _train_stack(
    kind: Kind, starts: list[dict[str, Any]], task: Task, rates: Array, optimiser: Optimiser
) -> list[Runs]:
    """Trains the networks side by side, and returns them in groups of `SEEDS`."""
    weights: dict[str, Any] = {
        name: np.stack([each[name] for each in starts]) for name in starts[0]
    }
    x, probe = task.x, task.probe
    start: Any = _GatedStack(**weights) if kind == "swiglu" else _Stack(**weights, activation=kind)
    if kind == "swiglu":
        x, probe = (np.column_stack([rows, np.ones(len(rows))]) for rows in (x, probe))

    steps = train(start, x, lambda y: 2 * (y - task.y) / len(x), [rates] * STEPS[-1], optimiser)
    diverged, snapshots = np.zeros(len(starts), dtype=bool), []
    for step, (ffn, trace) in enumerate(steps):
        loss = np.square(trace.output - task.y).mean(axis=(1, 2))
        diverged |= loss > DIVERGED
        if step in STEPS:
            report(_("Training"), (NETWORKS.index(kind) + step / STEPS[-1]) / len(NETWORKS))
            correct = (trace.output * task.y > 0.5).sum(axis=(1, 2))
            dead = (ACTIVATIONS[ffn.activation].slope(trace.pre) == 0).all(axis=1).sum(axis=1)
            snapshots.append((np.where(diverged, np.inf, loss), correct, dead, ffn(probe)[..., 0]))

    sizes = len(starts[0]["w2"]), sum(weight.size for weight in starts[0].values())
    groups = (
        np.hsplit(np.array(each), len(starts) // SEEDS) for each in zip(*snapshots, strict=True)
    )
    results = []
    for loss, correct, dead, fit in zip(*groups, strict=True):
        median = np.argsort(loss, axis=1, kind="stable")[:, SEEDS // 2]
        results.append(Runs(*sizes, loss, correct, dead, median, fit[range(len(STEPS)), median]))
    return results
