"""Recall against width, for each activation, beside two controls."""

from functools import partial
from typing import Any

from ffn_widget.core.activations import ActivationName
from ffn_widget.core.toy import D
from ffn_widget.ui import stand_ins, work
from ffn_widget.ui.frame import Frame, span
from ffn_widget.ui.markup import captions
from ffn_widget.views.memory import networks
from ffn_widget.views.memory.networks import Setup
from ffn_widget.views.memory.settings import table_of
from ffn_widget.views.toy import EXPANSIONS, PLAIN_ACTIVATIONS

COLUMNS = ("width", *PLAIN_ACTIVATIONS, "chosen", "commonest", "unseen")

say = captions("memory")


def _train(setups: list[Setup]) -> None:
    """In a lane of its own, so that nobody's single network waits behind these."""
    doing = "Training at every width"
    work.slow("memory at every width", doing, (setups[0].table, setups[0].seed))

    def progress(done: int, share: float) -> None:
        work.report(doing, (done + share) / len(setups))

    for done, setup in enumerate(setups):
        networks.weights(setup, partial(progress, done))


def every_width(
    table: str, facts: str, first_row: str, seed: int, activation: ActivationName, show: str
) -> Frame:
    known = table_of(table, facts, first_row)
    setups = networks.at_every_width(known, seed)
    top = {"widths_plot_y": span(0, 1.05 * len(known.keys))}
    blank: dict[str, Any] = {"widths": {column: [] for column in COLUMNS}}
    if show != "widths" and not setups[0].is_shipped:
        return Frame(blank, top, {"widths": say.not_trained()})
    if missing := [setup for setup in setups if not networks.is_ready(setup)]:
        if stand_ins.use_one():
            return Frame(blank, top, {"widths": say.training(len(setups))})
        _train(missing)

    columns: dict[str, list[int]] = {column: [] for column in COLUMNS}
    for setup in setups:
        network = networks.trained(setup)
        columns[setup.activation].append(int(network.is_right(network.trace.output).sum()))
        if setup.activation == activation:
            columns["unseen"].append(int(network.is_right(network.unseen).sum()))
    widths = [D * expansion for expansion in EXPANSIONS]
    chosen = columns[activation]
    columns |= {"width": widths, "chosen": chosen, "commonest": [known.commonest] * len(widths)}
    enough = [
        width for width, count in zip(widths, chosen, strict=True) if count == len(known.keys)
    ]
    caption = say.widths(activation, min(enough, default=None), max(chosen), len(known.keys))
    return Frame({"widths": columns}, top, {"widths": caption})


def cursor(expansion: int) -> Frame:
    return Frame(props={"cursor": {"location": D * expansion}})
