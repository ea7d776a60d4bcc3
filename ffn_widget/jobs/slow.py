"""How a view says that a function is slow.

In an export, a test, a worker or Python in a browser, a slow function is an ordinary one that
remembers its results. A server must not wait for it. There it raises `NotReady`, the server submits
the call to a lane, and the browser repeats its request until the result has come.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from ffn_widget.common.language import translated
from ffn_widget.jobs import progress
from ffn_widget.jobs.cache import remembered

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    """One call of a slow function. Both go to a worker, so both must be fit for pickling."""

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]
    lane: str  # The calls of one lane run in turn, in one worker.
    doing: str = field(compare=False)  # what the learner is told meanwhile
    optional: bool = False  # A frame need not wait for it, if its part has a placeholder.
    local: bool = False  # It stays in this process, as its data is too large to send.

    def run(self) -> Any:
        progress.report(self.doing)
        return self.function(*self.arguments)

    def result(self) -> Any:
        finished = _finished.get()
        if finished is None:
            return self.run()
        if self not in finished:
            raise NotReady(self)
        return finished[self]()


class NotReady(Exception):
    """Its arguments are the calls whose results are needed."""


Outcomes = Mapping[Call, Callable[[], Any]]  # Each gives its call's result, or raises its error.
_finished: ContextVar[Outcomes | None] = ContextVar("finished", default=None)


@contextmanager
def without_waiting(outcomes: Outcomes) -> Iterator[None]:
    """In this block, a call that is not among these finished ones raises `NotReady`."""
    token = _finished.set(outcomes)
    try:
        yield
    finally:
        _finished.reset(token)


def slow(
    lane: str, doing: str, megabytes: float, **options: bool
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Marks a function as slow. Its results are shared by all languages, up to so many bytes."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @remembered(megabytes, per_language=False)
        @wraps(function)
        def marked(*arguments: Any) -> Any:
            # Pickle finds a function by its name, so a worker is sent the marked one.
            called = function if _finished.get() is None else marked
            return Call(called, arguments, lane, translated(doing), **options).result()

        return cast("Callable[P, T]", marked)

    return decorate
