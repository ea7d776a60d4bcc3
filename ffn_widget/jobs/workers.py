"""Processes for slow work, so that it takes no time from the interpreter that answers clicks.

`call` runs a function in the worker of that name, and passes its progress on. A worker keeps what
its functions remember, such as a model. Only the lesson's own server starts any: in a notebook, in
another Panel app, in an export and in a worker itself, the function is simply called.

multiprocessing's pools would import the server's main module again in each process, and can neither
report progress nor stop one call.
"""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, ParamSpec, TypeVar

from ffn_widget.common import language
from ffn_widget.jobs import work

P = ParamSpec("P")
T = TypeVar("T")

_CHECK_EVERY = 0.2  # seconds, whether anyone still waits for a call that reports nothing
_allowed = threading.Event()
_lock = threading.Lock()
_numbers = itertools.count()


class Died(Exception):
    """The worker ended before it answered."""


class Channel:
    """Messages over two pipes. Each is a call's number, its kind, and what goes with that."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._writing = threading.Lock()

    def send(self, number: int, kind: str, content: object = None) -> None:
        data = pickle.dumps((number, kind, content), pickle.HIGHEST_PROTOCOL)
        with self._writing, suppress(OSError):  # The reader notices that the other side is gone.
            self._outgoing.write(data)
            self._outgoing.flush()

    def listen(self, hear: Callable[[int, str, Any], None]) -> None:
        """Until the other side is gone."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                hear(*pickle.load(self._incoming))


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl+C is for the server. A worker ends when its pipe does.
        )
        assert self.process.stdin and self.process.stdout
        self._channel = Channel(self.process.stdout, self.process.stdin)
        self._calls: dict[int, SimpleQueue[tuple[str, Any]]] = {}
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def is_alive(self) -> bool:
        return self._listener.is_alive()

    def _listen(self) -> None:
        def hear(number: int, kind: str, content: Any) -> None:
            if (messages := self._calls.get(number)) is not None:
                messages.put((kind, content))

        try:
            self._channel.listen(hear)
        finally:
            self.process.kill()
            self.process.wait()

    def call(self, function: Callable[..., T], arguments: Any, named: Any) -> T:
        number = next(_numbers)
        messages = self._calls[number] = SimpleQueue()
        try:
            self._channel.send(number, "call", (function, arguments, named, language.current()))
            while self.is_alive or not messages.empty():
                try:
                    kind, content = messages.get(timeout=_CHECK_EVERY)
                except Empty:
                    work.check()
                    continue
                if kind == "result":
                    result: T = content
                    return result
                if kind == "error":
                    raise content
                work.report(*content)
            raise Died
        except work.Abandoned:
            self._channel.send(number, "stop")
            raise
        finally:
            del self._calls[number]


_workers: dict[str, _Worker] = {}


def allow() -> None:
    """This process is the lesson's own server. A widget's host never says so."""
    _allowed.set()


def _worker(name: str) -> _Worker:
    with _lock:
        if name not in _workers or not _workers[name].is_alive:
            _workers[name] = _Worker()
        return _workers[name]


def call(name: str, function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """The function must be a module's own, and take and give what can be pickled.

    If its worker dies, it is tried once more in a new one.
    """
    if not _allowed.is_set():
        return function(*arguments, **named)
    try:
        return _worker(name).call(function, arguments, named)
    except Died:
        return _worker(name).call(function, arguments, named)
