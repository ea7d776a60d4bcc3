import html
import json
import re

import pytest

from ffn_widget import load_model
from ffn_widget.lesson.answers import Lesson
from ffn_widget.models.recording import record
from ffn_widget.ui.link import Link
from ffn_widget.views import Course
from tests.claims.controls import percents
from tests.claims.prediction import check, shares
from tests.helpers import MARKUP, TINY, Shown

RECORDED = Lesson(Course(models=[]))
OFFERING = Lesson(Course(models=[str(TINY / "llama")]))


@pytest.mark.parametrize(
    ("example", "word", "sums", "writer"),
    [
        (0, "Obama", [2.50, 11.46, 2.02], "ffn"),
        (1, "Mary", [11.17, 5.22, 1.54], "attention"),
        (2, "Apple", [9.75, 6.86, 1.85], "attention"),
    ],
)
def test_the_examples_show_the_figures_of_transformers(example, word, sums, writer):
    shown = Shown("prediction", RECORDED, example=example)
    assert [shares(shown, name)[0] for name in ("attention-sum", "ffn-sum", "rest")] == sums
    assert writer in shown.says("verdict") and word in shown.text("verdict")


def test_start_is_named_where_it_is_the_largest_share():
    shown = Shown("prediction", RECORDED, prompt="The capital of France is")
    check(shown)
    assert "start" in shown.says("verdict") and "is Start" in shown.text("verdict")


def test_a_briefly_recorded_prompt_shows_the_figures_of_transformers():
    shown = Shown("prediction", RECORDED, example=7)
    sums = [shares(shown, name)[0] for name in ("attention-sum", "ffn-sum", "rest")]
    assert sums == [3.49, 15.24, 1.91] and "York" in shown.text("verdict")


def test_a_words_chance_need_not_rise_steadily():
    def chances(prompt):
        stops = Shown("prediction", RECORDED, prompt=prompt).pieces["html stops"]
        return percents("".join(re.findall("data-chance>([^<]*)", stops)))

    basketball = chances("Michael Jordan plays the sport of")
    assert (round(basketball[1 + 2 * 10]), basketball[-1]) == (76, 13.5)
    mary = chances("When Mary and John went to the store, John gave a drink to")
    assert mary[2 * 9] < 1 and round(mary[1 + 2 * 9]) == 99


@pytest.mark.parametrize(
    ("lesson", "state"),
    [
        (RECORDED, {"example": 1}),
        (RECORDED, {"example": 29}),
        (OFFERING, {"model": "llama", "prompt": f"A & {MARKUP}#a"}),
    ],
    ids=["recorded", "brief", "typed"],
)
def test_an_ffn_leads_to_its_units_on_the_same_prompt(lesson, state):
    shown = Shown("prediction", lesson, **state)
    link = Link.parse(html.unescape(re.findall('href="([^"]*)"', shown.pieces["html shares"])[2]))
    units = Shown(link.view, lesson, **link.settings)
    assert not units.errors and units.text("memory-title").startswith("Block 2,")
    assert "top" in units.says("push")
    assert units.text("verdict").split("”")[0] == shown.text("title").split("”")[0]
    assert "<img" not in shown.pieces["html title"]


def test_a_split_word_is_explained_and_a_whole_one_is_not():
    split, whole = (Shown("prediction", example=n) for n in (0, 1))
    assert split.says("title") == {"piece"} and "“ack”" in split.text("title")
    assert whole.says("title") == set()


def test_two_words_that_differ_by_a_space_do_not_look_alike():
    offered = json.dumps(
        Shown("prediction", example=0).reply["options"]["word"], ensure_ascii=False
    )
    assert '"␣Obama"' in offered and '"Obama"' in offered


def test_a_learner_follows_another_word_of_their_own_prompt():
    shown = Shown("prediction", OFFERING, model="llama", prompt="A cat", word=2)
    run = load_model(TINY / "llama").run("A cat")
    parts = run.contributions(run.probabilities.argsort()[-3])
    assert shares(shown, "ffn") == pytest.approx(parts.ffn, abs=0.0051)
    assert shares(shown, "attention") == pytest.approx(parts.attention, abs=0.0051)
    check(shown)


def test_a_teachers_recording_serves_all_three_views_as_the_model_would():
    source = str(TINY / "neox")
    recorded = Lesson(Course(models=[], recordings=[record(source, ["A cat", "Hi"])]))
    live = Lesson(Course(models=[source]))
    for view, chosen, typed in [
        ("prediction", {"example": 1}, {"prompt": "Hi"}),
        ("model", {"example": 1}, {"prompt": "Hi"}),
        ("rewrite", {"example": 2, "block": 1}, {"example": 2, "block": 1}),
    ]:
        shown, run = Shown(view, recorded, **chosen), Shown(view, live, model="neox", **typed)
        assert shown.text("source") == "neox, recorded" != run.text("source")
        assert shown.text("verdict") == run.text("verdict")
        assert "gpt2" not in shown.reply["shell"]["html"]
