import pytest

from ffn_widget.jobs.slow import without_waiting
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import Course
from tests.claims.controls import table
from tests.claims.rewrite import check
from tests.helpers import MARKUP, TINY, Shown

RECORDED = Lesson(Course(models=[]))
OFFERING = Lesson(Course(models=[str(TINY / "llama")]))


@pytest.mark.parametrize(
    ("state", "after", "finding"),
    [
        ({}, [82.7, 82.5, 77.5, 60.8], "specific"),
        ({"whiten": 0}, [86.3, 83.0, 49.5, 35.0], "broad"),
        ({"block": 10}, [12.7, 11.2, 81.7, 62.1], "weak"),
    ],
    ids=str,
)
def test_jobs_as_gates_shows_the_figures_of_transformers(state, after, finding):
    shown = Shown("rewrite", RECORDED, **state)
    lines = [line for line in table(shown) if line[2] in (" Microsoft", " Facebook", " golf")]
    assert [line[3] for line in lines] == [9.2, 8.5, 80.8, 61.5]
    assert [line[4] for line in lines] == after
    assert finding in shown.says("verdict") and table(shown)[-1][4] < 12


def test_the_word_that_is_followed_is_the_telling_one_and_not_an_article():
    shown = Shown("rewrite", RECORDED, model="smollm2-135m", block=4, whiten=0)
    assert table(shown)[0][2:5] == (" Microsoft", 0.5, 22.3)  # as in transformers


def test_the_prose_is_true_of_the_other_examples_and_blocks():
    italy = Shown("rewrite", RECORDED, example=1)
    assert "broad" in italy.says("verdict") and "Spain" in italy.text("verdict")
    assert table(italy)[0][2] == " yen"
    for block in range(6):
        assert "leads" in Shown("rewrite", RECORDED, block=block).says("verdict")


def test_a_learners_rewrite_reaches_no_other_request():
    def others():
        return Shown("prediction", lesson, model="llama", prompt="A cat is").pieces

    lesson = Lesson(Course(models=OFFERING.course.models))
    typed = {"subject": "A cat", "like": MARKUP, "prompt": "A cat is", "others": "A cow is"}
    shown = Shown("rewrite", lesson, model="llama", **typed)
    check(shown)
    assert not shown.errors and "<img" not in shown.pieces["html title"]
    assert [line[1] for line in table(shown)[:2]] == ["A cat is", "A cow is"]
    assert others() == Shown("prediction", OFFERING, model="llama", prompt="A cat is").pieces


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"subject": "A cat", "prompt": "A dog is"}, "unnamed"),
        ({"subject": "A cat", "like": " A  cat "}, "alike"),
        ({"subject": "x"}, "one-token"),
    ],
    ids=str,
)
def test_a_rewrite_that_cannot_show_anything_says_why(typed, said):
    shown = Shown("rewrite", OFFERING, model="llama", **typed)
    check(shown)
    assert said in shown.says("verdict")


@pytest.mark.parametrize("name", ["subject", "like", "prompt"])
def test_what_cannot_be_run_is_refused_where_it_was_typed(name):
    assert (
        "129 tokens" in Shown("rewrite", OFFERING, model="llama", **{name: "~" * 129}).errors[name]
    )
    assert "does not run" in Shown("rewrite", RECORDED, **{name: "A cat"}).errors[name]


def test_a_link_that_spells_out_an_example_needs_no_model_and_no_lane():
    with without_waiting({}):
        shown = Shown("rewrite", Lesson(), subject="Steve Jobs", like="Bill Gates", block=3)
    assert not shown.errors and shown.text("source") == "GPT-2, recorded"
