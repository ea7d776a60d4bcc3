"""The trained networks. Those of the built-in tables at seed 0 ship, so a click waits for none."""

from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ffn_widget.common.language import N_, _
from ffn_widget.common.resources import ASSETS
from ffn_widget.core import memory
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward, Trace
from ffn_widget.core.toy import D
from ffn_widget.jobs.cache import remembered
from ffn_widget.jobs.progress import report
from ffn_widget.jobs.slow import slow
from ffn_widget.views.memory.fast_training import memorise, network
from ffn_widget.views.memory.tables import BUILT_IN, Table
from ffn_widget.views.toy import EXPANSIONS, PLAIN_ACTIVATIONS

SHIPPED = ASSETS / "views/memory/trained.npz"


@dataclass(frozen=True)
class Setup:
    table: Table
    seed: int
    activation: ActivationName
    expansion: int

    @property
    def name(self) -> str:
        return f"{self.table.name} {self.activation} {self.expansion}"

    @property
    def is_shipped(self) -> bool:
        return self.seed == 0 and self.table.name in BUILT_IN


@dataclass(frozen=True, eq=False)
class Trained:
    table: Table
    ffn: FeedForward
    trace: Trace  # a row for each fact
    unseen: Array  # the outputs for keys that it was not trained on, one for each fact

    def chances(self, outputs: Array) -> Array:
        """Only the first outputs stand for answers, if the table has few."""
        return softmax(outputs[..., : len(self.table.labels)])

    def said(self, outputs: Array) -> memory.Answers:
        answers: memory.Answers = outputs[..., : len(self.table.labels)].argmax(axis=-1)
        return answers

    def is_right(self, outputs: Array) -> NDArray[np.bool_]:
        right: NDArray[np.bool_] = self.said(outputs) == self.table.wanted
        return right

    def without(self, unit: int) -> Array:
        """The outputs when one unit's value is set to 0."""
        return self.trace.output - np.outer(self.trace.hidden[:, unit], self.ffn.w2[unit])

    @cached_property
    def needed(self) -> NDArray[np.intp]:
        """For each fact, the number of units without any one of which it is wrong."""
        wrong = [~self.is_right(self.without(unit)) for unit in range(len(self.ffn.b1))]
        counts: NDArray[np.intp] = np.sum(wrong, axis=0)
        return counts


@slow("training", N_("Training"), megabytes=64)
def train(setup: Setup) -> Array:
    keys = memory.key_rows(setup.seed, len(setup.table.keys))
    start = memory.untrained(setup.seed, D * setup.expansion, setup.activation)
    progress = partial(report, _("Training"))
    return memorise(start, keys, setup.table.wanted, memory.learning_rates(), progress)


@cache
def _shipped() -> dict[str, Array]:
    with np.load(SHIPPED) as file:
        return dict(file)


@remembered(megabytes=24)
def trained(setup: Setup) -> Trained:
    weights = _shipped()[setup.name] if setup.is_shipped else train(setup)
    ffn, count = network(weights, setup.activation), len(setup.table.keys)
    keys, unseen = (memory.key_rows(setup.seed, count, name) for name in ("keys", "unseen"))
    return Trained(setup.table, ffn, ffn.trace(keys), ffn(unseen))


def at_every_width(table: Table, seed: int) -> list[Setup]:
    return [Setup(table, seed, *each) for each in product(PLAIN_ACTIVATIONS, EXPANSIONS)]
