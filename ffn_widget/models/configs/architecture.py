"""A model's sizes, and the ledger of its parameters."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ffn_widget.common.language import N_, translated

Group = Literal["ffn", "attention", "embeddings", "norms"]

# The words that a formula may use for its sizes, beside d.
SIZE_NAMES = (
    *(N_("width"), N_("blocks"), N_("experts"), N_("heads"), N_("key heads"), N_("head size")),
    *(N_("vocabulary"), N_("positions"), N_("segments"), N_("labels"), N_("short row")),
    *(N_("query rank"), N_("key rank"), N_("plain"), N_("rotary"), N_("value size")),
    *(N_("keys"), N_("values"), N_("value heads"), N_("kernel"), N_("stacks"), N_("distances")),
)
_SIZE_NAME = re.compile(r"[a-z]{2,}( [a-z]+)?")


@dataclass(frozen=True)
class Entry:
    """One line of the ledger: a product of sizes, once in the model or once in some blocks."""

    group: Group
    labels: tuple[str, ...]  # of its kind of block, if there are several, and then its own
    formula: str
    factors: tuple[int, ...]  # the formula, with the model's sizes put in
    blocks: frozenset[int] | None  # None: outside the blocks

    @property
    def name(self) -> str:
        return ": ".join(self.labels)

    @property
    def title(self) -> str:
        """The name, in the learner's language."""
        return ": ".join(map(translated, self.labels))

    @property
    def shown_formula(self) -> str:
        return _SIZE_NAME.sub(lambda size: translated(N_(size[0])), self.formula)

    @property
    def count(self) -> int:
        return math.prod(self.factors)

    @property
    def times(self) -> int:
        return 1 if self.blocks is None else len(self.blocks)

    @property
    def routed(self) -> bool:
        """Whether each expert has its own, so that a token uses only some."""
        return self.formula.startswith("experts × ")


@dataclass(frozen=True)
class Experts:
    number: int  # in one block
    top: int  # how many of them run for a token
    width: int
    shared_width: int  # of an FFN that runs for every token; 0 where there is none
    blocks: frozenset[int]


@dataclass(frozen=True)
class Architecture:
    family: str
    d: int
    width: int  # of an FFN that is not an expert; 0 where there is none
    blocks: int
    heads: int
    kv_heads: int
    head_size: int
    vocabulary: int
    positions: int  # learned position rows; 0 where positions are rotations
    experts: Experts | None
    activation: str
    gated: bool
    tied: bool
    qkv_bias: bool
    out_bias: bool
    ffn_bias: bool
    norm_bias: bool
    qk_norms: bool
    text_only: bool  # the model has other parts, which are not counted
    ledger: tuple[Entry, ...] = ()
    notes: tuple[str, ...] = ()  # what the count leaves out or assumes


@dataclass(frozen=True)
class Sheet:
    """Writes entries for some of a model's blocks, from formulas over named sizes."""

    a: Architecture
    blocks: frozenset[int] | None
    sizes: Mapping[str, int]
    label: str = ""  # tells these blocks' entries from those of other blocks
    entries: list[Entry] = field(default_factory=list)

    @classmethod
    def of(cls, a: Architecture) -> "Sheet":
        sizes = {name: getattr(a, name) for name in ("d", "width", "heads", "head_size")}
        sizes |= {"key_heads": a.kv_heads, "vocabulary": a.vocabulary, "blocks": a.blocks}
        return cls(a, frozenset(range(a.blocks)), sizes)

    def within(self, blocks: Iterable[int] | None, label: str = "") -> "Sheet":
        return replace(self, blocks=None if blocks is None else frozenset(blocks), label=label)

    def once(self) -> "Sheet":
        return self.within(None)

    def given(self, **sizes: int) -> "Sheet":
        return replace(self, sizes={**self.sizes, **sizes})

    def add(self, group: Group, name: str, formula: str, when: object = True) -> None:
        """A formula is a product. Each factor is a size, a number, or a sum in brackets."""
        if not when or self.blocks == frozenset():
            return
        factors = tuple(
            sum(self._size(term) for term in factor.strip("()").split(" + "))
            for factor in formula.split(" × ")
        )
        if all(factors):
            labels = (self.label, name) if self.label else (name,)
            self.entries.append(Entry(group, labels, formula, factors, self.blocks))

    def add_norms(self, name: str, number: int = 1) -> None:
        formula = "2 × d" if self.a.norm_bias else "d"  # a gain, and perhaps a bias
        self.add("norms", name, formula if number == 1 else f"{number} × {formula}")

    def _size(self, term: str) -> int:
        return int(term) if term.isdigit() else self.sizes[term.replace(" ", "_")]
