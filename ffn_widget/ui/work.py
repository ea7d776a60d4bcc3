"""What a slow function says to whoever runs it, so that it stays off the server's event loop.

A slow function calls `slow()` first. In an export, a test or a worker thread that does nothing.
On the event loop it raises `Deferred`, and the server answers that request in a worker instead.
A remembered result never reaches `slow()`, and so never waits in a queue.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Listener = Callable[[str, float | None], None]  # what is happening, and how far along it is
Fits = Callable[[Any], bool]


class Deferred(Exception):
    def __init__(self, lane: str, doing: str, wish: Hashable) -> None:
        self.lane, self.doing, self.wish = lane, doing, wish


class Abandoned(BaseException):
    """Nobody waits for this work any more. Like Ctrl+C, it passes through `except Exception`."""


@dataclass(frozen=True)
class _Runner:
    on_event_loop: bool = False
    in_bulk: bool = False
    listener: Listener = lambda doing, share: None
    check: Callable[[], None] = lambda: None  # raises Abandoned
    gather: Callable[[int, Fits], list[Any]] = lambda most, fits: []
    postponed: list[None] | None = None  # an entry for each stand-in, where they are allowed


_DIRECTLY = _Runner()
_runner: ContextVar[_Runner] = ContextVar("runner", default=_DIRECTLY)


def slow(lane: str, doing: str, wish: Hashable = None) -> None:
    """`wish` names what is missing, so that those who miss the same can share the work."""
    if _runner.get().on_event_loop:
        raise Deferred(lane, doing, wish)
    report(doing)


def report(doing: str, share: float | None = None) -> None:
    """Tell whoever waits what is happening, and how far along it is. Raises if nobody does."""
    reporter()(doing, share)


def reporter() -> Listener:
    """`report`, for the current work, in a form that another thread can call."""
    runner = _runner.get()

    def tell(doing: str, share: float | None) -> None:
        runner.check()
        runner.listener(doing, share)

    return tell


def other_wishes(most: int, fits: Fits = lambda wish: True) -> list[Any]:
    """What the next in line are missing. The caller computes it too, and remembers it."""
    return _runner.get().gather(most, fits)


def postponed() -> bool:
    """Whether to give a stand-in for a slow extra. If so, the page asks for the real thing next."""
    entries = _runner.get().postponed
    if entries is not None:
        entries.append(None)
    return entries is not None


def postponements() -> int:
    return len(_runner.get().postponed or ())


def is_in_bulk() -> bool:
    return _runner.get().in_bulk


@contextmanager
def running(**how: Any) -> Iterator[None]:
    token = _runner.set(replace(_runner.get(), **how))
    try:
        yield
    finally:
        _runner.reset(token)


_A_CLICK = 0.003  # seconds that the event loop needs for one
_clicked = 0.0


def on_event_loop() -> AbstractContextManager[None]:
    global _clicked
    _clicked = time.monotonic()
    return running(on_event_loop=True)


def let_a_click_pass() -> None:
    """Two threads that hand the interpreter to and fro are far slower than one after the other.

    It waits for one click at most, so that work goes on however many come.
    """
    if (left := _clicked + _A_CLICK - time.monotonic()) > 0:
        time.sleep(left)


def in_a_hurry() -> AbstractContextManager[None]:
    """Slow extras may be postponed."""
    return running(postponed=[])


def reporting_to(listener: Listener | None) -> AbstractContextManager[None]:
    return running(listener=listener or _DIRECTLY.listener)


def in_bulk() -> AbstractContextManager[None]:
    """Every state will be asked for, so the progress of one is of no interest."""
    return running(in_bulk=True, listener=_DIRECTLY.listener, gather=_DIRECTLY.gather)


_owned = threading.Event()


def own_process() -> None:
    """This process serves the lesson, and may be tuned for it. A widget's host never is."""
    _owned.set()


def give_way() -> None:
    """Let the event loop go before this worker, and before the threads that multiply matrices."""
    if not _owned.is_set():
        return
    # In one answer the loop lets go of the interpreter many times, and would wait 5 ms each time.
    sys.setswitchinterval(0.0002)
    if sys.platform == "linux":  # where each thread has its own priority
        others = {t.native_id for t in threading.enumerate() if t is not threading.current_thread()}
        # Not the lowest: on a busy machine, a worker would starve as it holds the interpreter.
        nice = os.getpriority(os.PRIO_PROCESS, os.getpid()) + 7
        with suppress(OSError):
            for thread in {int(task.name) for task in Path("/proc/self/task").iterdir()} - others:
                os.setpriority(os.PRIO_PROCESS, thread, nice)
