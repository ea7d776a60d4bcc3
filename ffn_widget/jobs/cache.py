"""Results that are remembered up to a number of bytes, however large or small each one is."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from ffn_widget.common import language
from ffn_widget.jobs import stand_ins

P = ParamSpec("P")
T = TypeVar("T")

_ENTRY = 200  # bytes that the cache itself spends on an entry


def size_of(value: object) -> int:
    """About how many bytes plain data holds. Other objects count as shared, and are not entered."""
    size = sys.getsizeof(value)
    if isinstance(value, str | int | float):
        return size
    if isinstance(value, np.ndarray):  # A slice keeps the whole of its array alive.
        return size if value.base is None else size + size_of(value.base)
    if isinstance(value, tuple | list):
        return size + sum(map(size_of, value))
    if isinstance(value, dict):
        return size + sum(map(size_of, value)) + sum(map(size_of, value.values()))
    if hasattr(value, "__dataclass_fields__"):
        return size + sum(map(size_of, vars(value).values()))
    return size


class Cache(Generic[T]):
    """Forgets what was used longest ago, but never the newest entry. Threads may share it."""

    def __init__(self, megabytes: float) -> None:
        self._room = megabytes * 1e6
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: Hashable, value: T, size: int | None = None) -> None:
        size = _ENTRY + size_of(key) + (size_of(value) if size is None else size)
        with self._lock:
            if key in self._entries:
                self._room += self._entries.pop(key)[1]
            self._entries[key] = value, size
            self._room -= size
            while self._room < 0 and len(self._entries) > 1:
                self._room += self._entries.popitem(last=False)[1][1]


def remembered(megabytes: float) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """As `lru_cache`, for each language. A result that holds a stand-in is not kept."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cache: Cache[tuple[T]] = Cache(megabytes)

        @wraps(function)
        def recall(*arguments: P.args, **named: P.kwargs) -> T:
            key: Any = (language.current(), arguments, *named.items())
            if (found := cache.get(key)) is None:
                before = stand_ins.used()
                found = (function(*arguments, **named),)
                if stand_ins.used() == before:
                    cache.put(key, found)
            return found[0]

        return recall

    return decorate
