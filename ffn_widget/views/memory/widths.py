"""Recall against width, for each activation, beside two controls."""

from ffn_widget.common.language import N_, _
from ffn_widget.core.activations import ActivationName
from ffn_widget.core.toy import D
from ffn_widget.jobs.cache import remembered
from ffn_widget.jobs.progress import stage
from ffn_widget.jobs.slow import slow
from ffn_widget.ui.frame import Frame, span
from ffn_widget.ui.markup import captions
from ffn_widget.views.memory import networks
from ffn_widget.views.memory.frame import ChosenTable
from ffn_widget.views.memory.networks import Setup
from ffn_widget.views.toy import EXPANSIONS, PLAIN_ACTIVATIONS

COLUMNS = ("width", *PLAIN_ACTIVATIONS, "chosen", "commonest", "unseen")

say = captions("memory")


def _counts(setups: tuple[Setup, ...]) -> list[tuple[int, int]]:
    """Each network's right answers to the keys that it was trained on, and to others."""
    counts: list[tuple[int, int]] = []
    for setup in setups:
        with stage(_("Training at every width"), len(counts) / len(setups)):
            network = networks.trained(setup)
        outputs = network.trace.output, network.unseen
        recalled, unseen = (int(network.is_right(each).sum()) for each in outputs)
        counts.append((recalled, unseen))
    return counts


_shipped_counts = remembered(megabytes=1)(_counts)


# It has a lane of its own, so that nobody's single network waits behind these.
@slow("every width", N_("Training at every width"), megabytes=16, optional=True)
def _trained_counts(setups: tuple[Setup, ...]) -> list[tuple[int, int]]:
    return _counts(setups)


def _blank(caption: str) -> Frame:
    return Frame({"widths": {column: [] for column in COLUMNS}}, html={"widths": caption})


def still_training() -> Frame:
    return _blank(say.training(len(PLAIN_ACTIVATIONS) * len(EXPANSIONS)))


def heights(of: ChosenTable) -> Frame:
    return Frame(props={"widths_plot_y": span(0, 1.05 * len(of.known.keys))})


def every_width(of: ChosenTable, seed: int, activation: ActivationName, show: str) -> Frame:
    known = of.known
    setups = tuple(networks.at_every_width(known, seed))
    if show != "widths" and not setups[0].is_shipped:
        return _blank(say.not_trained())
    counts = _shipped_counts(setups) if setups[0].is_shipped else _trained_counts(setups)

    columns: dict[str, list[int]] = {column: [] for column in COLUMNS}
    for setup, (recalled, unseen) in zip(setups, counts, strict=True):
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
    return Frame({"widths": columns}, html={"widths": caption})


def cursor(expansion: int) -> Frame:
    return Frame(props={"cursor": {"location": D * expansion}})
