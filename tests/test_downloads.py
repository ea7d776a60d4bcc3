"""The files that a live lesson makes for its visitors."""

import threading

import pytest

from ffn_widget.jobs import lanes
from ffn_widget.jobs.progress import report
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.visit import Visit
from tests.test_lanes import settled, until

LESSON = Lesson()


@pytest.fixture
def exports(monkeypatch):
    """The arguments of each export. A whole lesson takes until `exports.free` is set."""

    class Exports(list):
        free, ended = threading.Event(), threading.Event()

    def export_html(lesson, names, start, first):
        calls.append((lesson, names, start))
        try:
            while len(names) > 1 and not calls.free.wait(0.002):
                report("Exporting")
        finally:
            calls.ended.set()
        return first

    calls = Exports()
    monkeypatch.setattr("ffn_widget.export.prepared.export_html", export_html)
    monkeypatch.setattr(lanes, "PATIENCE", 600)
    yield calls
    calls.free.set()


def test_a_download_holds_up_neither_its_learner_nor_a_single_views_file(exports):
    visit, whole = Visit(LESSON), {"view": "collapse", "download": "lesson"}
    assert "waiting" in visit.answer(whole)
    assert "parts" in visit.answer({"view": "collapse"})
    assert "parts" in settled(visit, {"view": "training", "changes": {"seed": "4321"}})
    visit.answer({"cancel": True})
    assert settled(Visit(LESSON), {"view": "quiz", "download": "view"}) == {"file": "quiz"}
    exports.free.set()
    assert settled(visit, whole) == {"file": "collapse"}
    assert len(exports) == 2 and exports[0][0] is exports[1][0]


def test_a_cancelled_download_stops(exports):
    visit = Visit(LESSON)
    visit.answer({"view": "collapse", "download": "lesson"})
    until(lambda: exports)
    visit.answer({"cancel": "download"})
    assert exports.ended.wait(30)


def test_a_download_keeps_every_views_choices_and_no_other_typed_text(exports):
    kept = {"shared.seed": "7", "shared.sentence": "a b", "shared.layers": "1", "task": "xor"}
    private = {"collapse.row": "1 2 3 4 5 6 7 8", "model.prompt": "My name is", "config": "{}"}
    exports.free.set()
    settled(Visit(LESSON), {"view": "parameters", "download": "lesson", "values": kept | private})
    assert exports[0][2] == kept
