"""Slow work, kept off the server's event loop.

A slow function calls `slow()` first. In an export, a test or a worker thread that does nothing.
On the event loop it raises `Deferred`, and the server answers that request in a worker instead.
Under `lru_cache` a remembered result never reaches `slow()`, and so never waits in a queue.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import psutil

from ffn_widget.errors import InputError

MAX_QUEUED = 8  # jobs in one lane, the running one included

_on_event_loop: ContextVar[bool] = ContextVar("on_event_loop", default=False)
_listener: ContextVar[Callable[[str, float | None], None] | None] = ContextVar(
    "listener", default=None
)


class Deferred(Exception):
    def __init__(self, lane: str) -> None:
        self.lane = lane


def slow(lane: str, doing: str) -> None:
    if _on_event_loop.get():
        raise Deferred(lane)
    report(doing)


def report(doing: str, share: float | None = None) -> None:
    """Tell whoever waits what is happening, and how far along it is if that is known."""
    if listener := _listener.get():
        listener(doing, share)


@contextmanager
def _setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def on_event_loop() -> Any:
    return _setting(_on_event_loop, True)


def reporting_to(listener: Callable[[str, float | None], None] | None) -> Any:
    return _setting(_listener, listener)


def _give_way() -> None:
    """Let the event loop go before this worker, and before the threads that multiply matrices."""
    # In one answer the loop lets go of the interpreter many times, and would wait 5 ms each time.
    sys.setswitchinterval(0.0002)
    if sys.platform == "linux":  # where each thread has its own priority
        others = {t.native_id for t in threading.enumerate() if t is not threading.current_thread()}
        for thread in psutil.Process().threads():
            if thread.id not in others:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, thread.id, 19)


class Job:
    """A function that waits its turn in a lane. Each lane has one thread."""

    def __init__(self, lane: str, function: Callable[[], dict[str, Any]]) -> None:
        if lane not in _lanes:
            _lanes[lane] = ThreadPoolExecutor(1, lane, initializer=_give_way), set()
        worker, queued = _lanes[lane]
        if len(queued) >= MAX_QUEUED:
            raise InputError("The server is busy with other learners’ requests. Try again shortly.")
        self.doing, self.share = "Waiting for a turn", None
        self.future = worker.submit(self._run, function)
        queued.add(self.future)
        self.future.add_done_callback(queued.discard)

    doing: str
    share: float | None

    def _run(self, function: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        with reporting_to(self._note):
            return function()

    def _note(self, doing: str, share: float | None) -> None:
        self.doing, self.share = doing, share


_lanes: dict[str, tuple[ThreadPoolExecutor, set[Future[Any]]]] = {}
