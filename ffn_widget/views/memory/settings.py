"""The memory view's settings."""

import param

from ffn_widget.common.language import N_
from ffn_widget.core.toy import D
from ffn_widget.reading.tables import MendableTable
from ffn_widget.ui.settings import Offer, Options, choice, control
from ffn_widget.views import toy
from ffn_widget.views.memory import pasted
from ffn_widget.views.memory.tables import RANDOM_SIZES, Table, built_in

NO_UNIT = "none"
_IRON = 26
_OF_ONE_NETWORK = ("silence",)
_OF_ONE_TABLE = ("first_row", "show", "fact", *_OF_ONE_NETWORK)


def table_of(table: str, facts: str, first_row: str) -> Table:
    return pasted.read(facts, first_row).table if facts else built_in(table)


def _readable(facts: str) -> str:
    if not facts.strip():
        return ""
    try:
        pasted.read(facts)
    except MendableTable as error:
        raise Offer(str(error), error.button, {"facts": error.mended}) from error
    return facts


def _readable_so(facts: str, first_row: str) -> str:
    if facts:
        pasted.read(facts, first_row)
    return first_row


def _is_random(table: str, facts: str) -> bool:
    """Nobody asks about one of these facts, so an export need not hold a frame for each."""
    return table in RANDOM_SIZES and not facts


def _panels(table: str, facts: str) -> Options:
    if _is_random(table, facts):
        return Options({"widths": N_("Every width")}, "widths")
    return Options({"fact": N_("One fact"), "widths": N_("Every width")}, "fact")


def _facts(table: str, facts: str, first_row: str) -> Options:
    keys = table_of(table, facts, first_row).keys[: 1 if _is_random(table, facts) else None]
    return Options(dict(enumerate(keys, 1)), _IRON if table == "elements" and not facts else 1)


def _units(table: str, facts: str, expansion: int) -> Options:
    units = range(0 if _is_random(table, facts) else D * expansion)
    return Options({NO_UNIT: N_("no unit"), **{unit: str(unit) for unit in units}}, NO_UNIT)


class Settings(param.Parameterized):
    table = choice(
        N_("Table"),
        {
            N_("118 elements"): "elements",
            N_("256 random facts"): "random256",
            N_("512 random facts"): "random512",
        },
        "elements",
        N_("The facts that the FFN is trained to recall."),
        kind="select",
        clears=("facts", *_OF_ONE_TABLE),
        replaced_by="facts",
    )
    facts = param.String(
        label=N_("Your own table"),
        doc=N_(
            "Paste two columns, keys and their answers: up to 1,000 facts, with up to 8 "
            "different answers. Shift+Enter starts a new line."
        ),
        metadata=control(
            "area", check=_readable, clears=_OF_ONE_TABLE, placeholder="Hund, der\nKatze, die"
        ),
    )
    first_row = choice(
        N_("First row"),
        ["guess", "header", "fact"],
        "guess",
        N_("How the first row of your own table is read."),
        check=_readable_so,
        live_only=True,
    )
    # Not the toy block's seed, so that arriving with another one starts no training.
    seed = toy.seed_setting(
        N_("Each seed gives other keys and other starting weights."), clears=_OF_ONE_NETWORK
    )
    activation = toy.activation_setting(clears=_OF_ONE_NETWORK)
    expansion = toy.expansion_setting(clears=_OF_ONE_NETWORK)
    show = choice(N_("Show"), _panels, doc=N_("What stands beside the table."))
    fact = choice(N_("Fact"), _facts, doc=N_("The fact that is followed, from 1."), kind="select")
    silence = choice(
        N_("Silenced unit"), _units, doc=N_("A unit whose value is set to 0."), kind="select"
    )
