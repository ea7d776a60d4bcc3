"""A process for slow work, which then takes no time from the interpreter that answers clicks.

A worker keeps what its functions remember, such as a model. It shares a few bytes of memory with
the server, in which it reports its progress and is told to stop.
"""

import ctypes
import math
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from typing import Any

from ffn_widget.common import language
from ffn_widget.jobs import progress
from ffn_widget.jobs.slow import Call

_POLL = 0.05  # seconds between two looks at a worker's progress
_SPAWN = multiprocessing.get_context("spawn")  # A fork would copy the server's threads and sockets.


class _Status(ctypes.Structure):
    _fields_ = (
        ("doing", ctypes.c_wchar * 200),
        ("share", ctypes.c_double),
        ("stop", ctypes.c_bool),
    )

    def note(self, doing: str, share: float | None) -> None:
        if self.stop:
            raise progress.Cancelled
        self.doing, self.share = doing[:199], math.nan if share is None else share


class Worker:
    """Its process starts with its first call."""

    def __init__(self) -> None:
        self._status = _SPAWN.RawValue(_Status)
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, _SPAWN, _start, (self._status,))

    def run(self, call: Call) -> Any:
        """If the process dies, the call is tried once more in a new one."""
        try:
            return self._try(call)
        except BrokenExecutor:
            progress.report(call.doing)
            return self._try(call)

    def _try(self, call: Call) -> Any:
        status = self._status
        status.stop = False
        status.note(call.doing, None)
        try:
            future = self._pool.submit(_run, call, language.current())
            while wait([future], _POLL).not_done:
                try:
                    progress.report(
                        status.doing, None if math.isnan(status.share) else status.share
                    )
                except progress.Cancelled:
                    status.stop = True
            return future.result()
        except BrokenExecutor:
            self._pool = self._new_pool()
            raise


# The rest runs in the worker's process.

_status: _Status


def _start(status: _Status) -> None:
    global _status
    _status = status
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it without a traceback.
    if hasattr(os, "nice"):
        os.nice(10)  # Clicks go first.
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _run(call: Call, code: str) -> Any:
    with language.using(code), progress.reporting_to(_status.note):
        return call.run()
