"""The task of recalling a table: a key's row goes in, and the largest output is the answer."""

import math

import numpy as np
from numpy.typing import NDArray

from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.core.toy import D, draw

Answers = NDArray[np.intp]  # for each fact, the number of an output

STEPS = 600


def key_rows(seed: int, count: int, name: str = "keys") -> Array:
    """A random, normalised row for each fact. It says nothing about the fact's answer."""
    return layer_norm(draw(seed, f"memory {name}", count, D))


def untrained(seed: int, width: int, activation: ActivationName) -> FeedForward:
    w1 = draw(seed, "memory w1", width, D).T / math.sqrt(D)
    w2 = draw(seed, "memory w2", width, D) / math.sqrt(width)
    return FeedForward(w1, np.zeros(width), w2, np.zeros(D), activation)


def learning_rates(steps: int = STEPS) -> list[float]:
    """The rate is 0.1 for half of the steps. It then falls to 0, so that every run settles."""
    return [0.1 * min(1, 2 * (1 - step / steps)) for step in range(1, steps + 1)]
