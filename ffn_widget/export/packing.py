"""How a table is stored, for blocks.js to read: a line of JSON, then numbers as bytes, gzipped."""

import gzip
import hashlib
import marshal
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ffn_widget.ui.frame import compact

_MAX_DECIMALS = 4  # With more, numbers are about as small as text.
_SAMPLE = 8000  # numbers on which the ways to store a column are tried


def packed(text: str, numbers: bytes = b"") -> bytes:
    """Compressed one by one, so that a table costs nothing until it is needed."""
    return gzip.compress(f"{text}\n".encode() + numbers, 7, mtime=0)


def content_name(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


class Pieces:
    """A table's distinct pieces, each with a number."""

    def __init__(self) -> None:
        self._numbers: dict[bytes | str, int] = {}
        self._pieces: list[Any] = []

    def number(self, piece: Any) -> int:
        key: bytes | str
        try:  # Far quicker than JSON. Later versions may write equal values differently.
            key = marshal.dumps(piece, 2)
        except ValueError:  # a subclass, such as Markup
            key = compact(piece)
        number = self._numbers.setdefault(key, len(self._pieces))
        if number == len(self._pieces):
            self._pieces.append(piece)
        return number

    def encode(
        self, head: Mapping[str, Any], columns: Iterable[Sequence[int]], as_bytes: bool
    ) -> tuple[str, bytes]:
        """Column by column, since a slot's pieces are alike and so compress well together.

        A piece is stored once. `back` says how many cells earlier it was last seen, or is 0.
        """
        seen: dict[int, int] = {}
        back: list[int] = []
        groups, numbers = [], []
        for column in columns:
            new = []
            for place, cell in enumerate(column, start=len(back)):
                if cell not in seen:
                    new.append(self._pieces[cell])
                back.append(place - seen.get(cell, place))
                seen[cell] = place
            group, data = (as_bytes and _as_numbers(new)) or (new, b"")
            groups.append(group)
            numbers.append(data)
        return compact({**head, "back": back, "pieces": groups}), b"".join(numbers)


def _as_numbers(pieces: list[Any]) -> tuple[dict[str, Any], bytes] | None:
    """Arrays of short decimals as whole numbers, or as their differences if that is smaller."""
    if not pieces or not all(isinstance(piece, list) for piece in pieces):
        return None
    try:
        arrays = [np.array(piece) for piece in pieces]
    except ValueError:  # rows of several lengths
        return None
    if any(array.dtype.kind not in "if" for array in arrays):
        return None
    values = np.concatenate([array.ravel() for array in arrays]).astype(np.float64)
    for decimals in range(_MAX_DECIMALS + 1):
        whole = np.rint(values.clip(-1e9, 1e9) * 10**decimals)
        if np.array_equal(whole / 10**decimals, values):
            order = min(range(3), key=lambda n: len(zlib.compress(_varints(whole[:_SAMPLE], n))))
            shapes = [array.shape for array in arrays]
            return {"decimals": decimals, "order": order, "shapes": shapes}, _varints(whole, order)
    return None


def _varints(whole: NDArray[np.float64], order: int) -> bytes:
    """Differences of this order, with the sign in the lowest bit, seven bits to a byte."""
    signed = np.diff(whole, order, prepend=np.zeros(order)).astype(np.int64)
    unsigned = (signed << 1) ^ (signed >> 63)
    rest = unsigned[:, None] >> np.arange(0, int(unsigned.max(initial=1)).bit_length(), 7)
    used = rest > 0
    used[:, 0] = True
    return bytes(((rest & 127) | (rest > 127) << 7)[used].astype(np.uint8))
