"""Every link in prose, captions, the quiz and the docs gives its state, from any earlier one."""

import html
import random
import re
from urllib.parse import parse_qsl

import pytest

from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.ui.link import Link
from ffn_widget.views import VIEWS, Course
from tests.helpers import LINK_CASES, LINK_START, ROOT, Shown
from tests.states import any_state

LESSON = Lesson(Course(models=[]))
TYPED = {"sentence": "Two words", "seed": "3", "row": "1 2 3 4 5 6 7 8", "own_d": "77"}


def markup(shown):
    captions = (piece for slot, piece in shown.pieces.items() if slot.startswith("html"))
    return shown.reply["shell"]["html"] + "".join(captions)


def check_link(link, view, earlier):
    parsed = Link.parse(link)
    view, changes, anchor = parsed.view or view, parsed.settings, parsed.anchor
    settings = LESSON.view(view).settings
    assert changes.keys() <= {setting.name for setting in settings}, link
    reply = LESSON.answer(Request(view, changes, earlier, afresh=bool(parsed.view)))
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


@pytest.mark.parametrize("case", LINK_CASES["reading"], ids=lambda case: case["address"])
def test_a_link_is_read_and_written(case):
    link = Link.parse(case["address"])
    assert link == Link(**{name: value for name, value in case.items() if name != "address"})
    assert Link.parse(link.href) == link


@pytest.mark.parametrize("case", LINK_CASES["following"], ids=lambda case: case["why"])
def test_a_link_leads_where_its_case_says(case):
    earlier, link = Link.parse(case["earlier"]), Link.parse(case["link"])
    values = LINK_START | earlier.settings
    request = Request(link.view or earlier.view, link.settings, values, afresh=bool(link.view))
    assert case["values"].items() <= LESSON.answer(request)["values"].items()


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
    links = re.findall(r"\?(view=[^)\"`\s]*)", pages)
    assert len(links) >= 3
    for link in links:
        check_link(link, None, {})


FIRST_VIEWS = "collapse activations training tokens gating parameters model code quiz"
# The first release's address bar held every view's settings, under their bare names.
FIRST_RELEASE = (
    "sentence=A+b+c&seed=5&activation=relu&layers=1&expansion=2&token=1&row=1,+2,+3,+4,+5,+6,+7,+8"
    "&shift=-1&gate=relu&gate_in=1&up_in=2&d=768&multiplier=1.3&multiple=256&own_d=77"
    "&preset=gpt2&biases=off&tying=tied&task=xor&width=4&optimiser=sgd&rate=1&bias=-2&step=30"
    "&model=gpt2&example=1&block=9"
    "&position=10&unit=2649&silence=5&swap=none&framework=numpy&network=plain&weights=these&q1=b"
)  # fmt: skip


@pytest.mark.parametrize("view", FIRST_VIEWS.split())
def test_an_address_of_the_first_release_opens_whole(view):
    given = dict(parse_qsl(FIRST_RELEASE))
    shown = Shown(view, LESSON, **given)
    assert not shown.errors
    for name in shown.values.keys() & given.keys():
        assert shown.values[name] == given[name].replace(", ", ",")


@pytest.mark.parametrize("view", [name for name in VIEWS if name != "quiz"])
def test_after_the_collapse_each_button_of_a_views_first_screen_changes_what_it_shows(view):
    earlier = {"shared.activation": "none", "shared.layers": "1"}
    opened = LESSON.answer(Request(view, {}, earlier))
    first_screen = opened["shell"]["html"].partition('class="stage"')[0]
    values = {f"{view}.{name}": text for name, text in opened["values"].items()}
    for name in re.findall(r'class="control radio" data-setting="(\w+)"', first_screen):
        other = next(v for v, *_ in opened["options"][name] if v != opened["values"][name])
        changed = LESSON.answer(Request(view, {name: other}, values))
        assert changed["parts"] != opened["parts"], name
