"""The queues in which slow requests wait. Each lane has one thread, and serves in order."""

import atexit
import bisect
import itertools
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from ffn_widget.common.language import _
from ffn_widget.jobs import priority, work

MAX_WAITING = 500  # in one lane
LONGEST_PAUSE = 3.0  # seconds between a page's questions
PATIENCE = 6.0  # seconds without a question, after which a visitor counts as gone

Reply = dict[str, Any]

_lock = threading.RLock()  # over all lanes and tickets; no work is done under it
_numbers = itertools.count()


@dataclass(eq=False)
class Ticket:
    """One visitor's place in a lane. It lapses unless it is shown again and again."""

    lane: "Lane"
    key: object  # equal for equal requests
    function: Callable[[], Reply]
    need: Hashable
    number: int = field(default_factory=lambda: next(_numbers))
    seen: float = 0
    outcome: Future[Reply] | None = None

    def leave(self) -> None:
        self.seen = -PATIENCE


@dataclass
class _Job:
    key: object
    needs: set[Hashable]
    doing: str = ""
    share: float | None = None
    # the time and share at which this stage was first seen
    since: tuple[float, float] = field(default_factory=lambda: (time.monotonic(), 0))

    def serves(self, ticket: Ticket) -> bool:
        return ticket.need in self.needs or ticket.key == self.key

    def note(self, doing: str, share: float | None) -> None:
        if doing != self.doing or (self.share is None) != (share is None):
            self.since = time.monotonic(), share or 0
        self.doing, self.share = doing, share

    def seconds_left(self) -> float:
        """A guess, from the pace of this stage, or else from how long it has taken."""
        elapsed, done = time.monotonic() - self.since[0], (self.share or 0) - self.since[1]
        return elapsed * (1 - (self.share or 0)) / done if done > 0 else max(0.08, elapsed / 4)


class Lane:
    def __init__(self, name: str) -> None:
        self._name = name
        self._tickets: list[Ticket] = []  # by number
        self._job: _Job | None = None
        self._thread: threading.Thread | None = None

    def wait(
        self, ticket: Ticket | None, key: object, function: Callable[[], Reply], why: work.Deferred
    ) -> tuple[Ticket | None, Reply]:
        """Take or keep a place, and say how things stand. A full lane gives no ticket."""
        with _lock:
            earlier, job = ticket, self._job
            ticket = Ticket(self, key, function, why.need, seen=time.monotonic())
            if earlier and earlier.lane is self and earlier.outcome and earlier.key == key:
                return earlier, _waiting(why.doing, 0.01)  # done a moment ago
            if earlier:
                earlier.leave()
                # A changed request keeps its place, unless its turn had come and is now wasted.
                wasted = job and job.serves(earlier) and not job.serves(ticket)
                if earlier.lane is self and not earlier.outcome and not wasted:
                    ticket.number = earlier.number
            if len(self._present()) >= MAX_WAITING:
                return None, _waiting(_("The server is full. Trying again"), LONGEST_PAUSE)
            bisect.insort(self._tickets, ticket, key=lambda each: each.number)
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name=self._name, daemon=True)
                self._thread.start()
            return ticket, self._standing(ticket, why.doing)

    def _present(self) -> list[Ticket]:
        recently = time.monotonic() - PATIENCE
        self._tickets = [ticket for ticket in self._tickets if ticket.seen > recently]
        return self._tickets

    def _standing(self, ticket: Ticket, doing: str) -> Reply:
        job = self._job or _job_for(self._tickets[0])
        # Each question takes time from the work. So the longer the wait, and the more who share
        # it, the more seldom they ask.
        pause = min(max(job.seconds_left(), 0.03), max(0.5, 0.015 * len(self._tickets)))
        if job.serves(ticket):
            return _waiting(job.doing or doing, pause, share=job.share)
        ahead = self._tickets[: self._tickets.index(ticket)]
        place = 1 + sum(not job.serves(each) for each in ahead)
        return _waiting(doing, pause + 0.05 * place, place=place)

    def _work(self) -> None:
        priority.give_way()
        while taken := self._take():
            job, function = taken
            outcome: Future[Reply] = Future()
            try:
                with work.running(listener=job.note, check=self._checker(job), gather=self._gather):
                    outcome.set_result(function())
            except work.Abandoned:
                continue
            except Exception as error:
                outcome.set_exception(error)
            except BaseException as panic:  # of a Rust library. It must not end the event loop.
                outcome.set_exception(RuntimeError(panic))
            with _lock:
                for ticket in self._tickets:
                    if ticket.key == job.key:
                        ticket.outcome = outcome
                self._tickets = [ticket for ticket in self._tickets if not ticket.outcome]
                self._job = None

    def _take(self) -> tuple[_Job, Callable[[], Reply]] | None:
        with _lock:
            if not self._present():
                self._job = self._thread = None
                return None
            self._job = _job_for(self._tickets[0])
            return self._job, self._tickets[0].function

    def _checker(self, job: _Job) -> Callable[[], None]:
        def check() -> None:
            priority.let_a_click_pass()
            with _lock:
                recently = time.monotonic() - PATIENCE
                if not any(each.seen > recently and job.serves(each) for each in self._tickets):
                    raise work.Abandoned

        return check

    def _gather(self, most: int, fits: work.Fits) -> list[Any]:
        with _lock:
            job, needs = self._job, dict.fromkeys(ticket.need for ticket in self._present())
        assert job is not None
        others = (need for need in needs if need is not None and need not in job.needs)
        taken = list(itertools.islice(filter(fits, others), most))
        job.needs.update(taken)
        return taken


def _job_for(ticket: Ticket) -> _Job:
    return _Job(ticket.key, {ticket.need} - {None})


def _waiting(
    doing: str, pause: float, share: float | None = None, place: int | None = None
) -> Reply:
    retry = round(1000 * min(pause, LONGEST_PAUSE))
    return {"waiting": doing, "share": share, "place": place, "retry": retry}


_lanes: dict[str, Lane] = {}


def lane(name: str) -> Lane:
    with _lock:
        return _lanes.setdefault(name, Lane(name))


@atexit.register
def _drop_all() -> None:
    """Give the workers a moment to stop, so that none is inside a library as it is unloaded."""
    with _lock:
        threads = [each._thread for each in _lanes.values() if each._thread]
        for each in _lanes.values():
            each._tickets = []
    deadline = time.monotonic() + 0.5
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
