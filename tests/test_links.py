"""Every link in prose, captions, the quiz and the docs gives its state, from any earlier one."""

import html
import random
import re
from urllib.parse import parse_qsl

import pytest

from ffn_widget.lesson import Lesson, Request
from ffn_widget.views import VIEWS, Course
from tests.helpers import ROOT, Shown
from tests.states import any_state

LESSON = Lesson(Course(models=[]))
TYPED = {"sentence": "Two words", "seed": "3", "row": "1 2 3 4 5 6 7 8", "own_d": "77"}


def markup(shown):
    captions = (piece for slot, piece in shown.pieces.items() if slot.startswith("html"))
    return shown.reply["shell"]["html"] + "".join(captions)


def check_link(link, view, earlier):
    query, _, anchor = link.partition("#")
    changes = dict(parse_qsl(query, keep_blank_values=True))
    if "view" in changes:
        view, earlier = (
            changes.pop("view"),
            {n: earlier[n] for n in earlier.keys() & {"sentence", "seed"}},
        )
    settings = LESSON.view(view).settings
    assert changes.keys() <= {setting.name for setting in settings}, link
    reply = LESSON.answer(Request(view, settings.with_cleared(changes), earlier))
    assert not reply["errors"], (link, earlier)
    for name, text in changes.items():
        assert (
            not text
            or reply["values"][name]
            == Shown(view, LESSON, **reply["values"] | {name: text}).values[name]
        )
        # Nothing that was typed earlier may stand in for what the link chooses.
        other = settings[name].control.replaced_by
        assert not other or other in changes or not reply["values"][other], link
    if anchor:
        assert f'data-anchor="{anchor}"' in markup(Shown(view, LESSON, **reply["values"])), link


@pytest.mark.parametrize("view", VIEWS)
def test_a_views_links(view):
    chance, links = random.Random(view), set()
    for typed in ({}, {}, {}, {}, TYPED, TYPED) if view != "training" else ({}, {}):
        shown = Shown(view, LESSON, **any_state(LESSON.view(view), chance) | typed)
        for link in map(html.unescape, re.findall(r'href="\?([^"]*)', markup(shown))):
            check_link(link, view, typed | shown.values)
            links.add(link)
    assert links


def test_the_docs_links():
    pages = "".join(
        path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    )
    links = re.findall(r"(?:/app|\.html)\?(view=[^)\"`\s]*)", pages)
    assert len(links) >= 3
    for link in links:
        settings = re.sub(
            r"&(embed|theme|tour|present|figure|notation)=[\w-]*", "", html.unescape(link)
        )
        check_link(settings, None, {})


# The first release's address bar held every view's settings, under their bare names.
FIRST_RELEASE = (
    "sentence=A+b+c&seed=5&activation=relu&layers=1&expansion=2&token=1&row=1,+2,+3,+4,+5,+6,+7,+8"
    "&shift=-1&gate=relu&gate_in=1&up_in=2&d=768&multiplier=1.3&multiple=256&own_d=77"
    "&preset=gpt2&biases=off&tying=tied&task=xor&width=4&optimiser=sgd&rate=1&bias=-2&step=30"
    "&model=gpt2&example=1&block=9"
    "&position=10&unit=2649&silence=5&swap=none&framework=numpy&network=plain&weights=these&q1=b"
)  # fmt: skip


@pytest.mark.parametrize("view", [view for view in VIEWS if view not in ("hand", "experts")])
def test_an_address_of_the_first_release_opens_whole(view):
    given = dict(parse_qsl(FIRST_RELEASE))
    shown = Shown(view, LESSON, **given)
    assert not shown.errors
    for name in shown.values.keys() & given.keys():
        assert shown.values[name] == given[name].replace(", ", ",")
