"""Slow requests: their order, what they share, and what is dropped."""

import subprocess
import sys
import threading
import time
from itertools import count
from types import SimpleNamespace

import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.jobs import lanes, priority, stand_ins, work
from ffn_widget.jobs.cache import remembered
from ffn_widget.live.visit import Visit

_names = count()


class Slow:
    """A lesson whose work on a seed goes on until the test lets it end."""

    def __init__(self, batch=0):
        self.lane, self.batch, self.free = f"test {next(_names)}", batch, threading.Event()
        self.known, self.started, self.dropped = set(), [], []

    def answer(self, request):
        seed = request.changes.get("seed")
        if seed and seed not in self.known:
            work.slow(self.lane, "Working", need=seed)
            self.started.append(seeds := [seed, *work.other_needs(self.batch)])
            try:
                while not self.free.wait(0.002):
                    work.report("Working", 0.5)
            except work.Abandoned:
                self.dropped.append(seed)
                raise
            if seed == "bad":
                raise InputError("A bad seed.")
            self.known.update(seeds)
        return {"values": dict(request.changes)}


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr(lanes, "PATIENCE", 600)  # however busy the machine
    yield (lesson := Slow())
    lesson.free.set()


def asking(seed, **more):
    return {"view": "any", "changes": {"seed": str(seed), **more}}


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def settled(visit, message):
    while "waiting" in (reply := visit.answer(message)):
        time.sleep(0.002)
    return reply


def lined_up(lesson, *seeds):
    """A visitor for each seed. The first one's work has begun."""
    visits = [Visit(lesson) for _ in seeds]
    for visit, seed in zip(visits, seeds, strict=True):
        assert "waiting" in visit.answer(asking(seed))
        until(lambda: lesson.started)
    return visits


def test_250_wait_in_order_see_their_place_and_stall_nobody(slow):
    visits = lined_up(slow, *range(250))
    replies = [visit.answer(asking(n)) for n, visit in reversed(list(enumerate(visits)))]
    assert [reply["place"] for reply in replies[::-1]] == [None, *range(1, 250)]
    assert sum(1000 / reply["retry"] for reply in replies) < 200  # questions a second
    assert Visit(slow).answer({"view": "any"}) == {"values": {}}
    slow.free.set()
    for n, visit in enumerate(visits):
        assert settled(visit, asking(n)) == {"values": {"seed": str(n)}}
    assert slow.started == [[str(n)] for n in range(250)]


def test_past_the_limit_a_page_is_told_to_try_again_and_then_gets_in(slow, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_WAITING", 3)
    visits, late = lined_up(slow, 1, 2, 3), Visit(slow)
    reply = late.answer(asking(4))
    assert "full" in reply["waiting"] and reply["retry"] >= 1000
    assert visits[2].answer(asking(3))["place"] == 2
    visits[1].close()
    assert late.answer(asking(4))["place"] == 2


def test_those_who_miss_the_same_share_the_work_and_its_progress(slow):
    first, _, same = lined_up(slow, 1, 2, 1)
    until(lambda: same.answer(asking(1, step="5"))["share"] == 0.5)
    assert same.answer(asking(1, step="5"))["place"] is None
    first.close()
    slow.free.set()
    assert settled(same, asking(1, step="5"))["values"]["step"] == "5"
    assert slow.started.count(["1"]) == 1 and not slow.dropped


def test_the_next_in_line_are_batched_and_keep_the_batch_alive(slow):
    first, second, third, _, fifth = lined_up(slow, 1, 2, 3, 3, 4)
    slow.batch = 1
    first.close()
    until(lambda: len(slow.started) == 2)
    second.close()
    until(lambda: third.answer(asking(3))["share"] == 0.5)
    assert fifth.answer(asking(4))["place"] == 1
    slow.free.set()
    settled(fifth, asking(4))
    assert slow.started == [["1"], ["2", "3"], ["4"]] and slow.dropped == ["1"]


@pytest.mark.parametrize(
    "leave",
    [Visit.close, lambda v: v.answer({"cancel": True}), lambda v: v.answer({"view": "quick"})],
    ids=["closes the page", "cancels", "asks for something else"],
)
def test_work_is_dropped_when_its_visitor(slow, leave):
    running, queued, _ = lined_up(slow, 1, 2, 3)
    leave(queued)
    leave(running)
    until(lambda: len(slow.started) == 2)
    assert slow.started == [["1"], ["3"]] and slow.dropped == ["1"]


def test_work_is_dropped_when_its_visitor_falls_silent_and_resumed_when_they_return(slow):
    (visit,) = lined_up(slow, 1)
    lanes.PATIENCE = 0.01
    until(lambda: slow.dropped)
    lanes.PATIENCE = 600
    slow.free.set()
    assert settled(visit, asking(1)) == {"values": {"seed": "1"}}


def test_a_change_of_mind_keeps_a_place_but_not_a_turn(slow):
    first, second, _ = lined_up(slow, 1, 2, 3)
    assert second.answer(asking(20))["place"] == 1
    first.answer(asking(10))
    until(lambda: slow.dropped)
    slow.free.set()
    assert settled(first, asking(10))["values"] == {"seed": "10"}
    assert slow.started == [["1"], ["20"], ["3"], ["10"]]


def test_a_failure_reaches_only_those_who_asked_for_it(slow):
    bad, also_bad, good = lined_up(slow, "bad", "bad", 2)
    slow.free.set()
    assert "values" in settled(good, asking(2))
    assert bad.answer(asking("bad")) == also_bad.answer(asking("bad")) == {"problem": "A bad seed."}


def test_a_postponed_extra_follows_its_view():
    @remembered(megabytes=1)
    def extra():
        if stand_ins.use_one():
            return "not yet"
        work.slow("test extra", "Reading")
        return "read"

    class Lesson:
        def answer(self, request):
            return {"parts": [extra()]}

    visit = Visit(Lesson())
    assert visit.answer({"view": "any"}) == {"parts": ["not yet"], "unfinished": True}
    assert settled(visit, {"view": "any", "finish": True}) == {"parts": ["read"]}
    assert visit.answer({"view": "any"}) == {"parts": ["read"]}


def test_a_worker_pauses_for_a_click_but_never_for_longer_than_one(monkeypatch):
    now, pauses = [time.monotonic() + 1], []
    clock = SimpleNamespace(monotonic=lambda: now[0], sleep=pauses.append)
    monkeypatch.setattr(priority, "time", clock)
    monkeypatch.setattr(priority, "_clicked", 0)

    def worked():
        ticket, _ = lanes.lane("test pause").wait(
            None, len(pauses), lambda: work.report("Working") or {}, work.Deferred("", "", None)
        )
        until(lambda: ticket.outcome)

    worked()
    assert pauses == []
    for _ in range(100):
        Visit(Slow()).answer({"view": "any"})
    now[0] += 0.001
    worked()
    assert pauses == [pytest.approx(0.002, abs=1e-6)]


TUNING = """
import os, sys, threading
from ffn_widget.jobs import lanes
from ffn_widget.jobs import priority
from ffn_widget.jobs import work

def tuning():
    nice = os.getpriority(os.PRIO_PROCESS, 0) if sys.platform == "linux" else 0
    return {"tuning": (sys.getswitchinterval(), nice)}

def in_a_worker(name):
    ticket, _ = lanes.lane(name).wait(None, name, tuning, work.Deferred(name, "", None))
    while not ticket.outcome:
        threading.Event().wait(0.01)
    return ticket.outcome.result()

lanes.PATIENCE, before = 600, tuning()
assert in_a_worker("in a host") == before == tuning()
priority.own_process()
assert in_a_worker("in our own") != before
"""


def test_only_the_lessons_own_process_is_retuned():
    subprocess.run([sys.executable, "-c", TUNING], check=True)
