"""What a slow function says to whoever runs it, so that it stays off the server's event loop.

A slow function calls `slow()` first. In an export, a test or a worker thread that does nothing.
On the event loop it raises `Deferred`, and the server answers that request in a worker instead.
A remembered result never reaches `slow()`, and so never waits in a queue.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

Listener = Callable[[str, float | None], None]  # what is happening, and how far along it is
Fits = Callable[[Any], bool]


class Deferred(Exception):
    def __init__(self, lane: str, doing: str, need: Hashable) -> None:
        self.lane, self.doing, self.need = lane, doing, need


class Abandoned(BaseException):
    """Nobody waits for this work any more. Like Ctrl+C, it passes through `except Exception`."""


@dataclass(frozen=True)
class _Runner:
    on_event_loop: bool = False
    in_bulk: bool = False
    listener: Listener = lambda doing, share: None
    check: Callable[[], None] = lambda: None  # raises Abandoned
    gather: Callable[[int, Fits], list[Any]] = lambda most, fits: []


_DIRECTLY = _Runner()
_runner: ContextVar[_Runner] = ContextVar("runner", default=_DIRECTLY)


def slow(lane: str, doing: str, need: Hashable = None) -> None:
    """`need` names what is missing, so that those who miss the same can share the work."""
    if _runner.get().on_event_loop:
        raise Deferred(lane, doing, need)
    report(doing)


def report(doing: str, share: float | None = None) -> None:
    """Tell whoever waits what is happening, and how far along it is. Raises if nobody does."""
    reporter()(doing, share)


def check() -> None:
    """Raises if nobody waits for this work any more."""
    _runner.get().check()


def reporter() -> Listener:
    """`report`, for the current work, in a form that another thread can call."""
    runner = _runner.get()

    def tell(doing: str, share: float | None) -> None:
        runner.check()
        runner.listener(doing, share)

    return tell


def other_needs(most: int, fits: Fits = lambda need: True) -> list[Any]:
    """What the next in line are missing. The caller computes it too, and remembers it."""
    return _runner.get().gather(most, fits)


def is_in_bulk() -> bool:
    return _runner.get().in_bulk


@contextmanager
def running(**how: Any) -> Iterator[None]:
    token = _runner.set(replace(_runner.get(), **how))
    try:
        yield
    finally:
        _runner.reset(token)


def on_event_loop() -> AbstractContextManager[None]:
    return running(on_event_loop=True)


def reporting_to(listener: Listener | None) -> AbstractContextManager[None]:
    return running(listener=listener or _DIRECTLY.listener)


def in_bulk() -> AbstractContextManager[None]:
    """Every state will be asked for, so the progress of one is of no interest."""
    return running(in_bulk=True, listener=_DIRECTLY.listener, gather=_DIRECTLY.gather)
