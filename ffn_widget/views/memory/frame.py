"""The memory view's frame: the table, what is recalled of it, and one fact on its way through."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ffn_widget.common.language import translated
from ffn_widget.core import memory
from ffn_widget.core.activations import ActivationName
from ffn_widget.core.network import Trace
from ffn_widget.core.toy import MAX_EXPANSION, D
from ffn_widget.ui.frame import Frame, bar_columns, rounded, weight_columns
from ffn_widget.ui.markup import captions
from ffn_widget.views.memory import pasted
from ffn_widget.views.memory.networks import Setup, Trained, trained
from ffn_widget.views.memory.settings import NO_UNIT, table_of
from ffn_widget.views.memory.tables import Table
from ffn_widget.views.memory.wall import wall_of
from ffn_widget.views.toy import PLAIN_ACTIVATIONS

say = captions("memory")


@dataclass(frozen=True)
class ChosenTable:
    table: str
    facts: str
    first_row: str

    @property
    def known(self) -> Table:
        return table_of(self.table, self.facts, self.first_row)


@dataclass(frozen=True)
class ChosenNetwork(ChosenTable):
    seed: int
    activation: ActivationName
    expansion: int

    @property
    def network(self) -> Trained:
        return trained(Setup(self.known, self.seed, self.activation, self.expansion))


def wall(chosen: ChosenTable) -> Frame:
    known, facts = chosen.known, chosen.facts
    answers = [known.labels[answer] for answer in known.answers]
    return Frame(
        data={
            "recalled": {"key": list(map(translated, known.keys)), "answer": answers},
            "chances": {"answer": list(known.labels)},
            "reach": {"chances": [1]},
        },
        html={
            "title": say.title(known),
            "wall": say.wall(known, wall_of(known), answers),
            "answers": say.answers(known),
            "reading": say.reading(pasted.read(facts, chosen.first_row)) if facts else "",
        },
    )


def recall(chosen: ChosenNetwork, silence: int | str) -> Frame:
    network, expansion = chosen.network, chosen.expansion
    known, whole = network.table, network.trace.output
    outputs = whole if silence == NO_UNIT else network.without(int(silence))
    before, right = network.is_right(whole), network.is_right(outputs)
    unseen = int(network.is_right(network.unseen).sum())
    count, lost = int(right.sum()), before & ~right
    if silence == NO_UNIT:
        wider = min(2 * expansion, MAX_EXPANSION) if expansion < MAX_EXPANSION else None
        verdict = say.verdict(known, chosen.activation, D * expansion, wider, count, unseen)
    else:
        shared, gained = int((network.needed[lost] > 1).sum()), int((right & ~before).sum())
        verdict = say.silenced(known, silence, count, int(lost.sum()), shared, gained)
    columns = {
        "value": right.astype(int).tolist(),
        "before": before.astype(int).tolist(),
        "said": [known.labels[answer] for answer in network.said(outputs).tolist()],
    }
    return Frame(
        data={"recalled": columns},
        html={
            "verdict": verdict,
            "score": say.score(count, len(right)),
            "path-key": say.path_key(silence != NO_UNIT),
        },
    )


def controls(chosen: ChosenNetwork) -> Frame:
    network = chosen.network
    unseen = int(network.is_right(network.unseen).sum())
    sure = float(np.median(network.chances(network.unseen).max(axis=1)))
    w1, w2 = network.ffn.w1, network.ffn.w2[:, : len(network.table.labels)]
    return Frame(
        data={"w1_wires": weight_columns(w1, digits=2), "w2_wires": weight_columns(w2, digits=2)},
        html={"controls": say.controls(network.table, unseen, sure)},
    )


def key(chosen: ChosenTable, seed: int, fact: int) -> Frame:
    known = chosen.known
    answer = known.labels[known.answers[fact - 1]]
    return Frame(
        data={"key": bar_columns(memory.key_rows(seed, fact)[-1], 2)},
        html={"fact": say.fact(known.name, translated(known.keys[fact - 1]), answer)},
    )


def one_fact(chosen: ChosenNetwork, fact: int) -> Frame:
    network = chosen.network
    units = bar_columns(network.trace.hidden[fact - 1], 1)
    chances = rounded(network.chances(network.trace.output[fact - 1]), 2)
    firing = sum(value > 0 for value in units["value"])
    return Frame(
        data={"units": units, "chances": {"value": chances}},
        html={"firing": say.firing(chosen.activation, firing, D * chosen.expansion)},
    )


def arrays(chosen: ChosenNetwork, fact: int, silence: int | str) -> Trace:
    network = chosen.network
    row = network.ffn.trace(network.trace.x[fact - 1].copy())
    hidden = row.hidden * [unit != silence for unit in range(len(row.hidden))]
    return Trace(row.x, row.pre, hidden, hidden @ network.ffn.w2 + network.ffn.b2)


def figures() -> dict[str, Any]:
    return {"d": D, "steps": memory.STEPS, "activations": PLAIN_ACTIVATIONS}
