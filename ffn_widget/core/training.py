"""Train small FFNs by full-batch gradient descent, many runs at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ffn_widget.core.activations import ACTIVATIONS, ActivationName, Array
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.core.toy import draw

Kind = Literal["none", "relu", "gelu", "swiglu"]
Optimiser = Literal["adam", "sgd"]

DIVERGED = 1e6  # A loss above this is not coming back.


@dataclass(frozen=True, eq=False)
class Task:
    x: Array  # (examples, inputs)
    y: Array  # (examples, 1)
    probe: Array  # (points, inputs): where the fit is drawn


def curve_task() -> Task:
    x, probe = np.linspace(-1.5, 1.5, 25)[:, None], np.linspace(-1.5, 1.5, 49)[:, None]
    return Task(x, np.sin(3 * x) + 0.5 * np.cos(5 * x), probe)


def xor_task(side: int = 12) -> Task:
    """XOR with false as −1 and true as +1."""
    x = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
    centres = (np.arange(side) + 0.5) * 3 / side - 1.5
    probe = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
    return Task(x, -x[:, :1] * x[:, 1:], probe)


@dataclass(frozen=True)
class Trial:
    seed: int
    rate: float
    bias: float  # where the hidden units' biases start


@dataclass(frozen=True, eq=False)
class History:
    """Snapshots of some trials of one kind of network. A diverged trial's loss is infinite."""

    units: int
    parameters: int
    loss: Array  # (snapshots, trials): mean squared error
    fit: Array  # (snapshots, trials, points)
    correct: NDArray[np.int64]  # (snapshots, trials): examples at least 0.5 on the right side of 0
    dead: NDArray[np.int64]  # (snapshots, trials): units whose slope is 0 on every example


class _PlainStack(FeedForward):
    """One network per trial: each weight has a first axis of trials, which `@` runs over."""

    def __post_init__(self) -> None:
        pass


class _GatedStack(GatedFeedForward):
    def __post_init__(self) -> None:
        pass


def _start(kind: Kind, inputs: int, width: int, trials: Sequence[Trial]) -> dict[str, Array]:
    def normal(name: str, rows: int, columns: int, fan_in: int) -> Array:
        draws = [draw(trial.seed, f"train {name}", rows, columns) for trial in trials]
        return np.stack(draws) / math.sqrt(fan_in)

    bias = np.array([trial.bias for trial in trials])[:, None, None]
    if kind == "swiglu":  # three matrices, so fewer units make about as many parameters
        width = round(((inputs + 2) * width + 1) / (2 * inputs + 3))
    w1 = 0.5 * normal("w1", inputs, width, inputs)
    b1 = bias + 0.25 * normal("b1", 1, width, 1)
    w2 = normal("w2", width, 1, width)
    if kind == "swiglu":
        # A gated FFN has no biases. It gets a constant input of 1, whose weights serve as them.
        w_up = normal("w_up", inputs + 1, width, inputs + 1)
        return {"w_gate": np.concatenate([w1, b1], axis=1), "w_up": w_up, "w2": w2}
    return {"w1": w1, "b1": b1, "w2": w2, "b2": np.zeros_like(bias)}


def _with_one(x: Array) -> Array:
    return np.column_stack([x, np.ones(len(x))])


def train(
    kind: Kind,
    task: Task,
    width: int,
    optimiser: Optimiser,
    trials: Sequence[Trial],
    snapshots: Sequence[int],
) -> History:
    """Run every trial for `snapshots[-1]` steps, and keep what it looked like at each snapshot."""
    weights = _start(kind, task.x.shape[1], width, trials)
    activation: ActivationName = "silu" if kind == "swiglu" else kind
    # One array holds all weights, so that a step of the optimiser is a few operations.
    flat = np.concatenate([w.reshape(len(trials), -1) for w in weights.values()], axis=1)
    pieces = np.split(flat, np.cumsum([w[0].size for w in weights.values()])[:-1], axis=1)
    views = [piece.reshape(w.shape) for piece, w in zip(pieces, weights.values(), strict=True)]
    stack: Any = _GatedStack if kind == "swiglu" else _PlainStack
    network = stack(*views, activation)
    x, probe = map(_with_one, (task.x, task.probe)) if kind == "swiglu" else (task.x, task.probe)

    rate = np.array([trial.rate for trial in trials])[:, None]
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    diverged = np.zeros(len(trials), dtype=bool)
    kept = []
    for step in range(snapshots[-1] + 1):
        trace = network.trace(x)
        error = trace.output - task.y
        loss = (error * error).mean(axis=(1, 2))
        diverged |= loss > DIVERGED
        if step in snapshots:
            dead = (ACTIVATIONS[activation].slope(trace.pre) == 0).all(axis=1).sum(axis=1)
            correct = (trace.output * task.y > 0.5).sum(axis=(1, 2))
            kept.append((np.where(diverged, np.inf, loss), network(probe)[..., 0], correct, dead))

        gradients = network._backward(trace, 2 * error / len(x))
        change = np.concatenate([gradients[n].reshape(len(trials), -1) for n in weights], axis=1)
        if optimiser == "adam":
            mean += 0.1 * (change - mean)
            square += 0.001 * (change * change - square)
            change = mean / (1 - 0.9 ** (step + 1))
            change /= np.sqrt(square / (1 - 0.999 ** (step + 1))) + 1e-8
        flat -= rate * change
        flat[diverged] = 0  # parked, before it can overflow

    return History(weights["w2"].shape[1], flat.shape[1], *map(np.array, zip(*kept, strict=True)))
