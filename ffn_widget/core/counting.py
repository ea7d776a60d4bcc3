"""Count a transformer's parameters, and size a gated FFN."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ffn_widget.core.families import Architecture, ConfigReader

Group = Literal["ffn", "attention", "embeddings", "norms"]


@dataclass(frozen=True)
class Entry:
    """One line of the ledger: a product of sizes, once in the model or once in every block."""

    group: Group
    name: str
    formula: str
    factors: tuple[int, ...]  # the formula, with the model's sizes put in
    per_block: bool

    @property
    def count(self) -> int:
        return math.prod(self.factors)


@dataclass(frozen=True)
class ParameterCount:
    """Parameters in the whole model. Tied weights count once; a router counts as FFN."""

    total: int
    ffn: int
    attention: int
    embeddings: int
    norms: int


def ledger(a: Architecture) -> list[Entry]:
    sizes = {
        "d": a.d,
        "width": a.width,
        "experts": a.experts,
        "heads": a.heads,
        "key heads": a.kv_heads,
        "head size": a.head_size,
        "vocabulary": a.vocabulary,
        "positions": a.positions,
    }
    experts, matrices = "experts × " if a.experts else "", 3 if a.gated else 2
    norm = "2 × d" if a.norm_bias else "d"  # a gain, and perhaps a bias
    in_a_block: list[tuple[int, Group, str, str]] = [
        (True, "ffn", "weights", f"{experts}{matrices} × d × width"),
        (a.ffn_bias, "ffn", "hidden biases", "2 × width" if a.gated else "width"),
        (a.ffn_bias, "ffn", "output biases", "d"),
        (a.experts, "ffn", "router", "d × experts"),
        (True, "attention", "query and output weights", "2 × d × heads × head size"),
        (True, "attention", "key and value weights", "2 × d × key heads × head size"),
        (a.qkv_bias, "attention", "query biases", "heads × head size"),
        (a.qkv_bias, "attention", "key and value biases", "2 × key heads × head size"),
        (a.out_bias, "attention", "output biases", "d"),
        (True, "norms", "in the block", f"{a.norms} × {norm}"),
        (a.qk_norms, "norms", "on queries and keys", "2 × head size"),
    ]
    once: list[tuple[int, Group, str, str]] = [
        (a.vocabulary, "embeddings", "tokens", "vocabulary × d"),
        (a.positions, "embeddings", "positions", "positions × d"),
        (a.vocabulary and not a.tied, "embeddings", "output layer", "vocabulary × d"),
        (a.final_norm, "norms", "after the last block", norm),
    ]

    def factors(formula: str) -> tuple[int, ...]:
        return tuple(int(sizes.get(factor, factor)) for factor in formula.split(" × "))

    return [
        Entry(group, name, formula, factors(formula), per_block=lines is in_a_block)
        for lines in (in_a_block, once)
        for present, group, name, formula in lines
        if present
    ]


def count(a: Architecture) -> ParameterCount:
    groups = dict.fromkeys(("ffn", "attention", "embeddings", "norms"), 0)
    for entry in ledger(a):
        groups[entry.group] += entry.count * (a.blocks if entry.per_block else 1)
    return ParameterCount(total=sum(groups.values()), **groups)


def count_parameters(config: Mapping[str, Any]) -> ParameterCount:
    """The exact parameters of the language model that a Hugging Face config.json describes."""
    return count(ConfigReader(config).architecture())


def gated_width_steps(d: int, multiplier: float, multiple: int) -> tuple[int, int, int]:
    """Llama's rule: truncate 8d/3, scale and truncate again, then round up to a multiple."""
    equal_size = 8 * d // 3
    scaled = int(multiplier * equal_size)
    return equal_size, scaled, multiple * math.ceil(scaled / multiple)
