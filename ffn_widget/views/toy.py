"""The settings and rows that the views of the toy block share."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import param

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_, _, grouped
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.toy import MAX_EXPANSION, ToyBlock
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.markup import activation_label
from ffn_widget.ui.settings import Options, choice, control

MAX_WORDS = 48
MAX_SENTENCE_CHARACTERS = 500
MAX_SEED = 999_999
EXPANSIONS = range(1, MAX_EXPANSION + 1)
PLAIN_ACTIVATIONS: tuple[ActivationName, ...] = ("none", "relu", "gelu", "gelu_tanh")

_TOKEN = N_("Token")
_INVISIBLE = dict.fromkeys([0xFEFF, 0x200B]) | dict.fromkeys([*range(32), *range(127, 160)], " ")


def _clean_sentence(sentence: str) -> str:
    words = unicodedata.normalize("NFC", sentence).translate(_INVISIBLE).split()
    if not 1 <= len(words) <= MAX_WORDS:
        raise InputError(
            _(
                "The sentence has %(count)s words. Type from 1 to %(most)s.",
                count=grouped(len(words)),
                most=MAX_WORDS,
            )
        )
    cleaned = " ".join(words)
    if len(cleaned) > MAX_SENTENCE_CHARACTERS:
        raise InputError(
            _(
                "The sentence is over the limit of %(most)s characters.",
                most=MAX_SENTENCE_CHARACTERS,
            )
        )
    return cleaned


def seed_setting(doc: str, **details: Any) -> Any:
    metadata = control("number", outlives_links=True, in_downloads=True, **details)
    return param.Integer(0, bounds=(0, MAX_SEED), label=N_("Seed"), doc=doc, metadata=metadata)


class ToySettings(param.Parameterized):
    sentence = param.String(
        default="Every effort moves you",
        label=N_("Sentence"),
        doc=N_("Here each word is one token. Spaces part the words."),
        metadata=control(
            "text",
            check=_clean_sentence,
            clears=("row",),
            shared=True,
            outlives_links=True,
            in_downloads=True,
        ),
    )
    seed = seed_setting(N_("Each seed gives other random weights."), shared=True)


def activation_setting(
    names: tuple[ActivationName, ...] = PLAIN_ACTIVATIONS, shared: bool = True, **details: Any
) -> Any:
    labelled = {activation_label(name): name for name in names}
    doc = N_("What stands between the layers.")
    return choice(N_("Activation"), labelled, "gelu", doc, shared=shared, **details)


def layers_setting(options: Any = None) -> Any:
    doc = N_("Run both layers, or the one layer that they merge into.")
    return choice(
        N_("Layers"), options or {N_("2 layers"): 2, N_("1 layer"): 1}, 2, doc, shared=True
    )


def expansion_setting(**details: Any) -> Any:
    return param.Integer(
        default=4,
        bounds=(1, MAX_EXPANSION),
        label=N_("Expansion factor"),
        doc=N_("How many hidden units there are for each number of a row."),
        metadata=control("slider", unit="×", shared=True, **details),
    )


def token_setting(label: str = _TOKEN, **details: Any) -> Any:
    def words(sentence: str) -> Options:
        return Options.numbered(sentence.split())

    return choice(
        label,
        words,
        doc=N_("The word whose row is used, from 0."),
        kind="chips",
        shared=True,
        **details,
    )


block = remembered(megabytes=16)(ToyBlock.seeded)


@remembered(megabytes=2)
def input_rows(sentence: str, seed: int) -> Array:
    rows = block(seed).ffn_input(sentence.split())
    rows.flags.writeable = False
    return rows


@dataclass(frozen=True)
class TokenRow:
    """The settings that choose one token's row, as one parameter for a part."""

    sentence: str
    seed: int
    token: int

    @property
    def word(self) -> str:
        return self.sentence.split()[self.token]

    @property
    def x(self) -> Array:
        row: Array = input_rows(self.sentence, self.seed)[self.token]
        return row
