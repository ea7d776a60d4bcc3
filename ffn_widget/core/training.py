"""Train small FFNs by full-batch gradient descent, many runs at once.

Hidden rows are (examples, trials, units), so that NumPy's loops are long however few the units.
At a high learning rate one rounding changes the whole run. So the order of the arithmetic is that
of network.py, to the last bit, and a saved link keeps its numbers.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ffn_widget.core.activations import Array, normal_cdf, sigmoid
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


def _start(kind: Kind, inputs: int, width: int, trials: Sequence[Trial]) -> dict[str, Array]:
    """Each weight is (rows, trials, units). A layer's last row is its bias."""

    def normal(name: str, rows: int, fan_in: int) -> Array:
        seeds = {trial.seed for trial in trials}
        draws = {seed: draw(seed, f"train {name}", rows, width) for seed in seeds}
        return np.stack([draws[trial.seed] for trial in trials], axis=1) / math.sqrt(fan_in)

    if kind == "swiglu":  # three matrices, so fewer units make about as many parameters
        width = round(((inputs + 2) * width + 1) / (2 * inputs + 3))
    b1 = np.array([[trial.bias] for trial in trials]) + 0.25 * normal("b1", 1, 1)
    w1 = np.concatenate([0.5 * normal("w1", inputs, inputs), b1])
    w2 = normal("w2", 1, width)
    if kind == "swiglu":
        return {"w1": w1, "w_up": normal("w_up", inputs + 1, inputs + 1), "w2": w2}
    return {"w1": w1, "w2": w2, "b2": np.zeros((1, len(trials), 1))}


def _activate(kind: Kind, z: Array) -> tuple[Array, Array | float]:
    """The value and the slope together, since they share the costly part, Φ or σ."""
    if kind == "none":
        return z, 1.0
    if kind == "relu":
        return np.maximum(z, 0), (z > 0).astype(z.dtype)
    if kind == "gelu":
        cdf = normal_cdf(z)
        return z * cdf, cdf + z * (np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi))
    gate = sigmoid(z)
    value = z * gate
    return value, gate + value * (1 - gate)


class _Networks:
    """One network for each trial. `flat` holds all their weights, and `change` the gradients."""

    def __init__(self, kind: Kind, start: dict[str, Array]) -> None:
        self._kind = kind
        self.flat = np.concatenate([w.ravel() for w in start.values()])
        self.change = np.zeros_like(self.flat)
        self.trial = np.concatenate([np.indices(w.shape)[1].ravel() for w in start.values()])

        def named(flat: Array) -> dict[str, Array]:
            pieces = np.split(flat, np.cumsum([w.size for w in start.values()])[:-1])
            return {n: p.reshape(start[n].shape) for n, p in zip(start, pieces, strict=True)}

        self._w, self._d = named(self.flat), named(self.change)

    def _expand(self, x: Array, name: str) -> Array:
        w = self._w[name]
        return (x @ w.reshape(len(w), -1)).reshape(len(x), *w.shape[1:])

    def forward(self, x: Array) -> Array:
        """The output, (trials, examples, 1). The last column of `x` is 1, for the biases."""
        self._gate, self.slope = _activate(self._kind, self._expand(x, "w1"))
        self._hidden = self._gate
        if self._kind == "swiglu":
            self._up = self._expand(x, "w_up")
            self._hidden = self._gate * self._up
        if self._hidden.shape[2] < 4:  # BLAS adds up so few in another order if they have gaps.
            self._hidden = self._hidden.swapaxes(0, 1).copy().swapaxes(0, 1)
        output = self._hidden.swapaxes(0, 1) @ self._w["w2"].transpose(1, 2, 0)
        return output if self._kind == "swiglu" else output + self._w["b2"].swapaxes(0, 1)

    def backward(self, x: Array, d_output: Array) -> None:
        """Fills `change` with the gradient of the last forward pass."""
        d = self._d
        np.matmul(self._hidden.transpose(1, 2, 0), d_output, out=d["w2"].transpose(1, 2, 0))
        d_hidden = np.einsum("te,tu->etu", d_output[..., 0], self._w["w2"][0], order="C")
        if self._kind == "swiglu":
            _gradient(x, d_hidden * self._gate, out=d["w_up"])
            _gradient(x, d_hidden * self._up * self.slope, out=d["w1"])
        else:
            d_hidden *= self.slope
            _gradient(x[:, :-1], d_hidden, out=d["w1"][:-1])
            np.add.reduce(d_hidden, axis=0, out=d["w1"][-1])
            np.add.reduce(d_output, axis=1, out=d["b2"][0])


def _gradient(x: Array, d_result: Array, out: Array) -> None:
    """For `result = x @ w`. Every example uses the same weights, so their shares add up."""
    np.matmul(x.T, d_result.swapaxes(0, 1), out=out.swapaxes(0, 1))


def _with_one(x: Array) -> Array:
    return np.column_stack([x, np.ones(len(x))])


def train(
    kind: Kind,
    task: Task,
    width: int,
    optimiser: Optimiser,
    trials: Sequence[Trial],
    snapshots: Sequence[int],
    progress: Callable[[float], None] = lambda share: None,
) -> History:
    """Run every trial for `snapshots[-1]` steps, and keep what it looked like at each snapshot."""
    start = _start(kind, task.x.shape[1], width, trials)
    networks = _Networks(kind, start)
    flat, x, probe = networks.flat, _with_one(task.x), _with_one(task.probe)

    rate = np.array([trial.rate for trial in trials])[networks.trial]
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    diverged = np.zeros(len(trials), dtype=bool)
    kept = []
    for step in range(snapshots[-1] + 1):
        if step % 5 == 0:
            progress(step / (snapshots[-1] + 1))
        output = networks.forward(x)
        error = output - task.y
        networks.backward(x, 2 * error / len(x))
        if step in snapshots or np.vdot(error, error) > DIVERGED:
            loss = (error * error).mean(axis=(1, 2))
            diverged |= loss > DIVERGED
            parked = diverged[networks.trial]  # before it can overflow
            flat[parked] = rate[parked] = 0
        if step in snapshots:
            slope = np.broadcast_to(networks.slope, (len(x), *start["w2"].shape[1:]))
            dead = (slope == 0).all(axis=0).sum(axis=1)
            correct = (output * task.y > 0.5).sum(axis=(1, 2))
            fit = networks.forward(probe)[..., 0]
            kept.append((np.where(diverged, np.inf, loss), fit, correct, dead))

        change = networks.change
        if optimiser == "adam":
            mean += 0.1 * (change - mean)
            square += 0.001 * (change * change - square)
            change = mean / (1 - 0.9 ** (step + 1))
            change /= np.sqrt(square / (1 - 0.999 ** (step + 1))) + 1e-8
        flat -= rate * change

    units, parameters = start["w2"].shape[2], len(flat) // len(trials)
    return History(units, parameters, *map(np.array, zip(*kept, strict=True)))
