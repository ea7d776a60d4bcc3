"""Results that are remembered up to a number of bytes, however large or small each one is."""

import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from operator import itemgetter
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache

from ffn_widget.common import language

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
    """cachetools' LRU cache, with its size in bytes. Threads may share it."""

    def __init__(self, megabytes: float) -> None:
        self._entries: LRUCache[Hashable, tuple[T, int]] = LRUCache(megabytes * 1e6, itemgetter(1))
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: T, size: int | None = None) -> None:
        """An entry that is larger than the whole cache takes the place of all others."""
        size = _ENTRY + size_of(key) + (size_of(value) if size is None else size)
        with self._lock:
            self._entries[key] = value, min(size, int(self._entries.maxsize))


def remembered(
    megabytes: float, per_language: bool = True
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache`. A result may hold text, so each language has its own."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cache: Cache[tuple[T]] = Cache(megabytes)

        @wraps(function)
        def recall(*arguments: P.args, **named: P.kwargs) -> T:
            key: Any = (per_language and language.current(), arguments, *named.items())
            if (found := cache.get(key)) is None:
                cache.put(key, found := (function(*arguments, **named),))
            return found[0]

        return recall

    return decorate
