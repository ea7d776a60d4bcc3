"""What holds for every view: settings from the URL or the websocket, links, and text."""

import base64
import gzip
import json
import re
import time

import numpy as np
import param
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.live.visit import Visit
from ffn_widget.ui.settings import ViewSettings, control
from ffn_widget.ui.spelling import as_text
from ffn_widget.views import PATH, VIEWS, Course
from tests.helpers import MARKUP, TINY, Shown

LESSON = Lesson(Course(models=[]))
ODD = ["", " ", "nan", "inf", "-1", "1e9", "9" * 5000, "1.5", "٣", "\x00", "\ud83d", "🙂", MARKUP]


def settled(visit, message):
    while "waiting" in (reply := visit.answer(message)):
        time.sleep(0.01)
    return reply


def test_bad_values_get_the_defaults_and_say_what_is_allowed():
    shown = Shown("collapse", expansion=9999, activation="banana")
    assert shown.values == Shown("collapse").values
    assert re.search("9999.*1 to 8", shown.errors["expansion"])
    assert re.search("banana.*ReLU, GELU", shown.errors["activation"])


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("activation", "ReLU", "relu"),
        ("activation", "tanh-GELU", "gelu_tanh"),
        ("activation", " NONE ", "none"),
        ("layers", "1 layer", "1"),
        ("expansion", "2.0", "2"),
        ("expansion", "2x", "2"),
        ("token", "moves", "2"),
        ("seed", "1,234", "1234"),
        ("sentence", "\ufeff cafe\u0301\t au  lait\r\n", "café au lait"),
    ],
)
def test_a_value_is_read_as_people_type_it(name, typed, meant):
    assert Shown("collapse", **{name: typed}).values[name] == meant


@pytest.mark.parametrize(
    ("name", "most", "past"),
    [
        ("sentence", "a " * 48, "a " * 49),
        ("sentence", "a" * 500, "a" * 501),
        ("sentence", "a", " "),
        ("seed", "999999", "1000000"),
    ],
    ids=range(4),
)
def test_past_a_limit_the_last_good_value_stays(name, most, past):
    reply = LESSON.answer(Request("collapse", {name: past}, {name: most}))
    assert list(reply["errors"]) == [name]
    assert reply["values"][name] == most.strip()


@pytest.mark.parametrize("view", VIEWS)
@settings(max_examples=40)
@given(data=st.data())
def test_any_values_give_a_whole_frame(view, data):
    opening = Shown(view, LESSON)
    changes = {}
    for name in data.draw(st.lists(st.sampled_from(list(opening.values)), max_size=4)):
        options = [value for value, _ in opening.reply["options"].get(name, [["3", ""]])]
        changes[name] = data.draw(
            st.sampled_from(options) | st.sampled_from(ODD) | st.text(max_size=30)
        )
    reply = settled(Visit(LESSON), {"view": view, "changes": changes})
    json.dumps(reply, ensure_ascii=False).encode()
    pieces = {slot: p for part in reply["parts"] for slot, p in json.loads(part).items()}
    assert pieces.keys() == opening.pieces.keys()
    assert reply["errors"].keys() <= changes.keys()
    captions = " ".join(piece for slot, piece in pieces.items() if slot.startswith("html"))
    assert "<img" not in captions
    ours = re.sub(r"<bdi[^>]*>.*?</bdi>", "", captions)  # A learner's own word may be "nan".
    assert not re.search(r"\b(nan|inf)\b", ours)
    # The state that it reports is one that a link restores.
    assert Shown(view, LESSON, **reply["values"]).pieces == pieces


@pytest.mark.parametrize(
    "message",
    [
        {},
        {"view": ["collapse"]},
        {"view": "collapse", "changes": []},
        {"view": "collapse", "changes": {"expansion": 1e9}},
        {"view": "collapse", "values": {"row": {"a": None}}},
        {"view": "collapse", "shown": 3},
        {"view": "collapse", "changes": {str(n): "" for n in range(401)}},
        {"view": "../ui", "download": True},
    ],
    ids=range(8),
)
def test_a_message_that_no_control_sends_is_explained(message):
    assert re.search("no view|as text|at most 400", settled(Visit(LESSON), message)["problem"])


def test_a_view_keeps_its_own_settings_and_takes_the_shared_ones():
    values = {"shared.activation": "silu", "collapse.activation": "none", "hand.preset": "xor"}
    values |= {"shared.expansion": "2", "collapse.expansion": "5"}

    def shown(view, name):
        return LESSON.answer(Request(view, {}, values))["values"][name]

    assert [shown(v, "activation") for v in ("collapse", "code", "activations", "hand")] == [
        "none",
        "silu",
        "gelu",
        "relu",
    ]
    assert (shown("collapse", "expansion"), shown("parameters", "preset")) == ("2", "gpt2")


def test_booleans_floats_and_arrays_survive_their_text():
    class Declared(param.Parameterized):
        on = param.Boolean(metadata=control("switch"))
        gain = param.Number(1.0, bounds=(-2, 2), label="Gain", metadata=control("number"))

    settings = ViewSettings("any", Declared)
    assert settings.resolve({"on": "TRUE", "gain": " −0.125"}).state == {"on": True, "gain": -0.125}
    assert "from -2 to 2" in str(settings.resolve({"gain": "nan"}).errors["gain"])
    assert [as_text(v) for v in (True, 1 / 3, np.eye(2))] == ["1", "0.3333333333333333", "1,0;0,1"]


def test_a_click_sends_only_the_parts_that_read_it():
    values = Shown("collapse").values
    reply = LESSON.answer(Request("collapse", {"marked": "1"}, values, values))
    assert len(reply["parts"]) == 1 and "shell" not in reply


def test_opening_one_view_builds_no_other():
    lesson = Lesson()
    Shown("collapse", lesson)
    assert list(lesson._views) == ["collapse"]


@pytest.mark.exhaustive
def test_a_download_holds_the_recorded_models_only():
    visit = Visit(Lesson(Course(models=[str(TINY / "llama")])))
    file = settled(visit, {"view": "model", "download": "view"})["file"]
    blocks = re.findall(r"H4sI[\w+/=]+", file)  # as gzip begins, in base64
    tables = b"".join(gzip.decompress(base64.b64decode(block)) for block in blocks)
    assert b'["gpt2","GPT-2"]' in tables and b'["llama","llama"]' not in tables


@pytest.mark.parametrize(
    ("views", "sums_up", "leads_on"),
    [(PATH, True, False), ((*PATH, "hand"), True, True), (("hand", "gating"), False, True)],
)
def test_the_ending_speaks_only_of_what_the_page_holds(views, sums_up, leads_on):
    body = LESSON.body(views, live=False)
    assert ("Three things" in body, "Go deeper" in body) == (sums_up, leads_on)
