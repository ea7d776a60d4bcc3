"""The queues in which slow calls wait. `submit` makes a job of a call, or joins an equal one."""

import bisect
import copy
import multiprocessing
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from ffn_widget.common import language
from ffn_widget.jobs import progress
from ffn_widget.jobs.slow import Call
from ffn_widget.jobs.workers import Worker

MAX_WAITING = 500  # jobs in one lane
PATIENCE = 6.0  # seconds without a request, after which a visitor counts as gone

_lock = threading.RLock()  # It guards every lane and job. No work is done under it.
_lanes: dict[str, "Lane"] = {}
_may_start_workers = threading.Event()


class LaneFull(Exception):
    pass


@dataclass(eq=False)
class Job:
    call: Call
    language: str  # of its progress and its errors
    number: int  # The lowest goes first.
    future: Future[Any] = field(default_factory=Future)
    visitors: dict[object, float] = field(default_factory=dict)  # when each last asked for it
    doing: str = ""
    share: float | None = None
    started: float = 0

    @property
    def is_wanted(self) -> bool:
        with _lock:
            return any(time.monotonic() - asked < PATIENCE for asked in self.visitors.values())

    @property
    def place(self) -> int:
        """How many jobs are ahead of it."""
        with _lock:
            line = _lanes[self.call.lane].line
            return line.index(self) if self in line else 0

    @property
    def has_ended(self) -> bool:
        return self.future.done() and not self.future.cancelled()

    def outcome(self) -> Any:
        """Each visitor gets an error of their own, since their typed text may be added to it."""
        if error := self.future.exception():
            raise copy.copy(error) from error
        return self.future.result()

    def leave(self, visitor: object) -> None:
        with _lock:
            self.visitors.pop(visitor, None)

    def note(self, doing: str, share: float | None) -> None:
        if not self.is_wanted:
            raise progress.Cancelled
        self.doing, self.share = doing, share


class Lane:
    """One thread runs the jobs in turn, or waits while a worker does."""

    def __init__(self, name: str) -> None:
        self.line: list[Job] = []  # the job that is running, and then those that wait
        self._thread = ThreadPoolExecutor(1, name)
        self._worker: Worker | None = None

    def add(self, job: Job) -> None:
        self.line[1:] = [waiting for waiting in self.line[1:] if waiting.is_wanted]
        if len(self.line) >= MAX_WAITING:
            raise LaneFull
        bisect.insort(self.line, job, lo=min(len(self.line), 1), key=lambda each: each.number)
        if len(self.line) == 1:
            self._thread.submit(self._run_all)

    def _run_all(self) -> None:
        job: Job | None = self.line[0]
        while job:
            job.started = time.monotonic()
            try:
                with language.using(job.language), progress.reporting_to(job.note):
                    job.future.set_result(self._run(job.call))
            except progress.Cancelled:
                job.future.cancel()
            except Exception as error:
                job.future.set_exception(error)
            except BaseException as panic:  # A Rust library's must not end the event loop.
                job.future.set_exception(RuntimeError(panic))
            with _lock:
                del self.line[0]
                job = next(iter(self.line), None)

    def _run(self, call: Call) -> Any:
        if call.local or not _may_start_workers.is_set():
            return call.run()
        progress.report(call.doing)
        self._worker = self._worker or Worker()
        return self._worker.run(call)


def submit(call: Call, visitor: object, number: int) -> Job:
    """The job of this call. It is dropped unless some visitor submits it again and again."""
    code = language.current()
    with _lock:
        lane = _lanes.get(call.lane) or _lanes.setdefault(call.lane, Lane(call.lane))
        equal = (job for job in lane.line if (job.call, job.language) == (call, code))
        if not (job := next(equal, None)):
            lane.add(job := Job(call, code, number))
        job.visitors[visitor] = time.monotonic()
        return job


def allow_workers() -> None:
    """Only the lesson's own server says this, so a notebook or another app starts no process."""
    _may_start_workers.set()


def stop_all() -> None:
    """Drop every job and end the workers at once, even inside a download."""
    with _lock:
        for lane in _lanes.values():
            for job in lane.line:
                job.visitors.clear()
    for process in multiprocessing.active_children():
        process.kill()
