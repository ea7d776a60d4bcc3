"""Training: run the network forward, pass the loss's gradient back, and move each weight."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.network import FeedForward, GatedFeedForward, Trace

Network = TypeVar("Network", FeedForward, GatedFeedForward)
Optimiser = Literal["adam", "sgd"]


@dataclass
class Adam:
    """Divides a weight's recent gradients by their usual size, so that all weights move alike."""

    mean: Array | float = 0.0  # of the recent gradients
    square: Array | float = 0.0  # the mean of their squares
    steps: int = 0

    def direction(self, gradient: Array, scale: float = 1.0) -> Array:
        """Each entry is about ±`scale` while its gradients agree, and less where they do not."""
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        # Both averages start at 0, so they are too small at first. The divisions make up for it.
        size: Array = np.sqrt(self.square / (1 - 0.999**self.steps)) + 1e-8
        return scale * self.mean / (1 - 0.9**self.steps) / size


def train(
    ffn: Network,
    x: Array,
    loss_gradient: Callable[[Array], Array],
    rates: Iterable[Array | float],
    optimiser: Optimiser = "adam",
) -> Iterator[tuple[Network, Trace]]:
    """Take a step for each rate. Yields the network and its trace at first, and after each step.

    `loss_gradient` is given the output for the rows `x`, and returns the loss's gradient for it.
    """
    adams: dict[str, Adam] = defaultdict(Adam)
    yield ffn, (trace := ffn.trace(x))
    for rate in rates:
        gradients = ffn.gradients(trace, loss_gradient(trace.output))
        del gradients["x"]  # The examples stay as they are.
        moved: dict[str, Any] = {}
        for name, gradient in gradients.items():
            direction = adams[name].direction(gradient) if optimiser == "adam" else gradient
            moved[name] = getattr(ffn, name) - rate * direction
        ffn = replace(ffn, **moved)
        yield ffn, (trace := ffn.trace(x))
