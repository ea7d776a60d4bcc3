"""The tables that the FFN is trained to recall."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ffn_widget.common.language import N_
from ffn_widget.common.resources import asset
from ffn_widget.core.memory import Answers
from ffn_widget.core.toy import D, draw

RANDOM_SIZES = {"random256": 256, "random512": 512}
BUILT_IN = ("elements", *RANDOM_SIZES)


@dataclass(frozen=True)
class Table:
    name: str  # one of BUILT_IN, or "own"
    keys: tuple[str, ...]
    labels: tuple[str | int, ...]  # the different answers, one for each output
    answers: tuple[int, ...]  # for each key, its place in `labels`

    @property
    def wanted(self) -> Answers:
        return np.array(self.answers)

    @property
    def commonest(self) -> int:
        """How many facts one gets right by always giving the commonest answer."""
        return int(np.bincount(self.answers).max())


@cache
def elements() -> list[dict[str, Any]]:
    """Each one's symbol, name and period, by atomic number."""
    return list(tomllib.loads(asset("views/memory/elements.toml"))["elements"])


@cache
def built_in(name: str) -> Table:
    if name == "elements":
        periods = tuple(element["period"] - 1 for element in elements())
        return Table(
            name, tuple(N_(each["text"]) for each in elements()), tuple(range(1, 8)), periods
        )
    count = RANDOM_SIZES[name]
    answers = draw(0, f"answers {name}", count, D).argmax(axis=1).tolist()
    keys = tuple(str(number) for number in range(1, count + 1))
    return Table(name, keys, tuple(range(1, D + 1)), tuple(answers))
