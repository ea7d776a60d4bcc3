"""The script's logic that needs no browser: its own tests, and where it must agree with Python."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from ffn_widget.export.single_file import export_html
from ffn_widget.lesson.answers import Lesson
from ffn_widget.ui.link import Link
from ffn_widget.views import VIEWS, Course
from ffn_widget.views.quiz.questions import Answer, Question
from tests.browser.conftest import export_file  # noqa: F401
from tests.helpers import LINK_CASES, LINK_START
from tests.walks import essence, walk

HERE = Path(__file__).parent


def node(*arguments, given=None):
    done = subprocess.run(
        ["node", *arguments], input=json.dumps(given), capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def in_script(function, *arguments):
    """Calls one of the functions in calls.js."""
    return json.loads(node(HERE / "calls.js", function, given=arguments))


def stored(page):
    """The boot data and the blocks of an exported page."""
    scripts = dict(re.findall(r'<script[^>]* id="([\w-]+)"[^>]*>(.*?)</script>', page, re.S))
    return json.loads(scripts.pop("boot")), scripts


def test_the_scripts_own_tests():
    files = sorted(HERE.glob("*.test.js"))
    assert files and "# fail 0" in node("--test", "--test-reporter=tap", *files)


def test_the_script_reads_links_as_python_does():
    cases = LINK_CASES["reading"]
    links = in_script("read", [case["address"] for case in cases])
    for case, found in zip(cases, links, strict=True):
        assert Link(*(found[n] for n in ("view", "settings", "page", "anchor"))) == Link(
            **{name: value for name, value in case.items() if name != "address"}
        )


def test_an_export_follows_links_as_python_does():
    cases = LINK_CASES["following"]
    links = [link for case in cases if (link := Link.parse(case["link"])).view]
    quiz = [Question("Which?", tuple(Answer("This", "So.", False, link) for link in links))]
    views = ["quiz", "tokens", "parameters", "experts"]
    page = export_html(Lesson(Course(quiz=quiz)), views, LINK_START, "quiz")
    journeys = [[case["earlier"], ["link", case["link"]]] for case in cases]
    for case, (values, _) in zip(cases, in_script("follow", *stored(page), journeys), strict=True):
        assert case["values"].items() <= values.items(), case["why"]


def test_each_view_keeps_a_choice_that_the_other_cannot_show_also_in_its_address():
    export = stored(export_html(Lesson(), ["collapse", "activations"], {}, "collapse"))
    there, back = ["menu", "view=activations"], ["menu", "view=collapse"]
    journey = ["view=collapse", ["control", "view=collapse&activation=none"], there]
    journey += [["control", "view=activations&activation=silu"], back]
    [(_, address)] = in_script("follow", *export, [journey])
    ends = in_script("follow", *export, [journey, [address], [*journey, there], [address, there]])
    assert [values["activation"] for values, _ in ends] == ["none", "none", "silu", "silu"]


@pytest.mark.exhaustive
def test_the_tables_answer_as_python_does_in_every_view(export_file):  # noqa: F811
    lesson = Lesson(Course(models=()))
    pairs = [pair for view in VIEWS for pair in walk(lesson, view, {}, steps=15)]
    requests = [request for request, _ in pairs]
    answers = in_script("answer", *stored(export_file.read_text("utf-8")), requests)
    for (request, reply), answer in zip(pairs, answers, strict=True):
        assert essence(answer) == essence(reply), request
