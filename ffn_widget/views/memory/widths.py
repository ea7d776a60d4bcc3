"""Recall against width, for each activation, beside two controls."""

from typing import Any

from ffn_widget.common.language import _
from ffn_widget.core.activations import ActivationName
from ffn_widget.core.toy import D
from ffn_widget.jobs import stand_ins
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import Frame, span
from ffn_widget.ui.markup import captions
from ffn_widget.views.memory import networks
from ffn_widget.views.memory.networks import Setup
from ffn_widget.views.memory.settings import table_of
from ffn_widget.views.toy import EXPANSIONS, PLAIN_ACTIVATIONS

COLUMNS = ("width", *PLAIN_ACTIVATIONS, "chosen", "commonest", "unseen")

say = captions("memory")


@remembered(megabytes=16)
def _counts(setup: Setup) -> tuple[int, int]:
    """Right answers to the keys that it was trained on, and to others."""
    network = networks.trained(setup)
    return int(network.is_right(network.trace.output).sum()), int(
        network.is_right(network.unseen).sum()
    )


def every_width(
    table: str, facts: str, first_row: str, seed: int, activation: ActivationName, show: str
) -> Frame:
    known = table_of(table, facts, first_row)
    setups = networks.at_every_width(known, seed)
    top = {"widths_plot_y": span(0, 1.05 * len(known.keys))}
    blank: dict[str, Any] = {"widths": {column: [] for column in COLUMNS}}
    if show != "widths" and not setups[0].is_shipped:
        return Frame(blank, top, {"widths": say.not_trained()})
    if not all(map(networks.is_ready, setups)) and stand_ins.use_one():
        return Frame(blank, top, {"widths": say.training(len(setups))})
    # In a lane of its own, so that nobody's single network waits behind these.
    networks.prepare(setups, "memory at every width", _("Training at every width"))

    columns: dict[str, list[int]] = {column: [] for column in COLUMNS}
    for setup in setups:
        recalled, unseen = _counts(setup)
        columns[setup.activation].append(recalled)
        if setup.activation == activation:
            columns["unseen"].append(unseen)
    widths = [D * expansion for expansion in EXPANSIONS]
    chosen = columns[activation]
    columns |= {"width": widths, "chosen": chosen, "commonest": [known.commonest] * len(widths)}
    enough = [
        width for width, count in zip(widths, chosen, strict=True) if count == len(known.keys)
    ]
    caption = say.widths(activation, min(enough, default=None), max(chosen))
    return Frame({"widths": columns}, top, {"widths": caption})


def cursor(expansion: int) -> Frame:
    return Frame(props={"cursor": {"location": D * expansion}})
