"""Where each fact stands in the picture of its table."""

import math
from dataclasses import dataclass
from itertools import groupby

from ffn_widget.views.memory.tables import Table, elements

_MOST_NAMED = 48  # More cells than this are too small for their keys.
_GROUPS = 18
_SET_APART = range(2, 17)  # places in periods 6 and 7: the lanthanides and the actinides


@dataclass(frozen=True)
class Wall:
    across: int
    down: int
    texts: list[str]  # for each fact
    places: list[tuple[int, int]] | None = None  # line and column, from 1; None for reading order


def _periodic_places() -> list[tuple[int, int]]:
    places = []
    for period, members in groupby(element["period"] for element in elements()):
        count = len(list(members))
        for place in range(count):
            if period >= 6 and place in _SET_APART:
                places.append((period + 3, place + 1))
            elif place < min(2, count - 1):
                places.append((period, place + 1))
            else:
                places.append((period, _GROUPS - count + place + 1))
    return places


def wall_of(table: Table) -> Wall:
    if table.name == "elements":
        return Wall(_GROUPS, 10, [each["symbol"] for each in elements()], _periodic_places())
    count = len(table.keys)
    is_named = count <= _MOST_NAMED
    across = math.ceil(math.sqrt(count / 2 if is_named else count * 2))
    return Wall(across, math.ceil(count / across), list(table.keys) if is_named else [""] * count)
