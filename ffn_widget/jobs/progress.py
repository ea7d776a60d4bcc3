"""How slow work says what it is doing, and learns that nobody waits for it any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]  # what is happening, and how far along it is

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """A listener raises this to stop the work. Like Ctrl+C, it passes `except Exception`."""


def report(doing: str, share: float | None = None) -> None:
    """Tell whoever waits what is happening. This raises `Cancelled` if nobody does."""
    reporter()(doing, share)


def reporter() -> Listener:
    """`report`, in a form that can be called later, or by another thread, for the current work."""
    return _listener.get() or (lambda doing, share: None)


def is_followed() -> bool:
    return _listener.get() is not None


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(doing: str, share: float | None = None) -> Iterator[None]:
    """Whatever is reported in this block is passed on as this one stage."""
    tell = reporter()
    tell(doing, share)
    with reporting_to(lambda *_: tell(doing, share)):
        yield
