"""A slow extra need not hold up its frame: a stand-in is sent, and the page asks for the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_used: ContextVar[int | None] = ContextVar("stand-ins", default=None)  # None where none is allowed


@contextmanager
def allowed() -> Iterator[None]:
    token = _used.set(0)
    try:
        yield
    finally:
        _used.reset(token)


def use_one() -> bool:
    """Whether the caller may give a stand-in. If it may, it must."""
    if (count := _used.get()) is None:
        return False
    _used.set(count + 1)
    return True


def used() -> int:
    return _used.get() or 0
