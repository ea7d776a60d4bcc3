"""Slow requests: their order, what they share, and what is dropped."""

import threading
import time
from itertools import count

import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.jobs import lanes
from ffn_widget.jobs.progress import Cancelled, report
from ffn_widget.jobs.slow import Call
from ffn_widget.live.visit import Visit
from ffn_widget.ui.settings import Offer

_names = count()


class Slow:
    """A lesson whose work on each of its seeds goes on until the test lets it end."""

    def __init__(self):
        self.lane, self.free = f"test {next(_names)}", threading.Event()
        self.started, self.dropped, self.ends = [], [], None

    def answer(self, request, placeholders=False):
        for seed in request.changes.get("seed", "").split():
            try:
                Call(self.work, (seed,), self.lane, "Working").result()
            except Offer as offer:
                offer.changes.setdefault("text", request.changes["text"])
                return offer.changes
        return {"values": dict(request.changes)}

    def work(self, seed):
        self.started.append(seed)
        try:
            while not self.free.wait(0.002) and seed != self.ends:
                report("Working", 0.5)
        except Cancelled:
            self.dropped.append(seed)
            raise
        if seed == "bad":
            raise InputError("A bad seed.")
        if seed == "offer":
            raise Offer("It needs a download.", "Download", {})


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
    assert slow.started == [str(n) for n in range(250)]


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
    assert slow.started.count("1") == 1 and not slow.dropped


def test_a_request_keeps_its_place_for_its_next_call(slow):
    first, _, _ = lined_up(slow, "quick 10", 2, 3)
    slow.ends = "quick"
    until(lambda: len(slow.started) == 2)
    assert first.answer(asking("quick 10"))["place"] == 1
    slow.free.set()
    until(lambda: len(slow.started) == 4)
    assert slow.started == ["quick", "2", "10", "3"]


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
    assert slow.started == ["1", "3"] and slow.dropped == ["1"]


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
    assert slow.started == ["1", "20", "3", "10"]


def test_a_failure_reaches_only_those_who_asked_for_it(slow):
    bad, also_bad, good = lined_up(slow, "bad", "bad", 2)
    slow.free.set()
    assert "values" in settled(good, asking(2))
    assert bad.answer(asking("bad")) == also_bad.answer(asking("bad")) == {"problem": "A bad seed."}


def test_what_one_visitor_adds_to_a_shared_error_reaches_no_other(slow):
    visits = {text: Visit(slow) for text in ("mine", "yours")}
    for text, visit in visits.items():
        assert "waiting" in visit.answer(asking("offer", text=text))
    slow.free.set()
    for text, visit in visits.items():
        assert settled(visit, asking("offer", text=text)) == {"text": text}
    assert slow.started == ["offer"]
