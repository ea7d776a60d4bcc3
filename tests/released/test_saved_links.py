"""A saved link shows the same numbers, also where it relies on a default."""

import tomllib
from pathlib import Path

import pytest

from ffn_widget.teaching.homework.assignment import Assignment
from ffn_widget.ui.link import Link
from ffn_widget.ui.spelling import as_text
from ffn_widget.views import VIEWS
from tests.helpers import LESSON

RELEASED = tomllib.loads(Path(__file__).with_name("links.toml").read_text(encoding="utf-8"))


def opened(address):
    link = Link.parse(address)
    view = LESSON.view(link.view)
    resolved = link.follow(view.settings, {})
    assert not resolved.errors
    return view, resolved.state


@pytest.mark.parametrize("address", RELEASED["defaults"])
def test_a_default_is_as_it_was(address):
    pinned, (_, state) = Link.parse(RELEASED["defaults"][address]).settings, opened(address)
    assert {name: as_text(state[name]) for name in pinned} == pinned


@pytest.mark.parametrize("name", VIEWS)
def test_every_setting_has_its_default_pinned(name):
    pinned = Link.parse(RELEASED["defaults"][f"view={name}"]).settings
    assert {setting.name for setting in LESSON.view(name).settings} - {"download"} == set(pinned)


@pytest.mark.parametrize("address", RELEASED["examples"])
def test_an_example_keeps_its_number(address):
    for number, pinned in enumerate(RELEASED["examples"][address]):
        view, state = opened(f"{address}&example={number}")
        if "recorded_subject" in state:  # Rewrite's menu shortens the names.
            assert f"{state['recorded_subject']} → {state['recorded_like']}" == pinned
        else:
            assert view.settings["example"].options(state).labels[number] == pinned


@pytest.mark.parametrize("address", RELEASED["outputs"])
def test_a_link_gives_the_same_output(address):
    view, state = opened(address)
    assert view.arrays(state).output[:2] == pytest.approx(RELEASED["outputs"][address], abs=1e-4)


@pytest.mark.parametrize("seed", RELEASED["homework"])
def test_a_homework_seed_gives_the_same_problems(seed):
    groups = Assignment(2, int(seed)).groups
    answers = [[each.answer for each in group.variants] for group in groups]
    assert answers == RELEASED["homework"][seed]
