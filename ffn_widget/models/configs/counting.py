"""Count a transformer's parameters from its config."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ffn_widget.models.configs import Architecture, ConfigReader, Entry


@dataclass(frozen=True)
class ParameterCount:
    """Parameters in the whole model. Tied weights count once; a router counts as FFN."""

    total: int
    ffn: int
    attention: int
    embeddings: int
    norms: int
    active: int  # the total, less the experts that one token does not use


def idle(entry: Entry, a: Architecture) -> int:
    """How many of an entry's parameters, in one block, a token does not use."""
    if a.experts and entry.routed:
        return entry.count // a.experts.number * (a.experts.number - a.experts.top)
    return 0


def count(a: Architecture) -> ParameterCount:
    groups = dict.fromkeys(("ffn", "attention", "embeddings", "norms"), 0)
    for entry in a.ledger:
        groups[entry.group] += entry.count * entry.times
    total = sum(groups.values())
    unused = sum(idle(entry, a) * entry.times for entry in a.ledger)
    return ParameterCount(total=total, active=total - unused, **groups)


def count_parameters(config: Mapping[str, Any]) -> ParameterCount:
    """The exact parameters of the language model that a config describes."""
    return count(ConfigReader(config).architecture())
