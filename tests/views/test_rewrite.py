import re

import pytest

from ffn_widget.jobs.slow import without_waiting
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import Course
from tests.claims.controls import table
from tests.claims.rewrite import check
from tests.helpers import MARKUP, TINY, Shown
from tests.models.visitor import Visitor

RECORDED = Lesson(Course(models=[]))
OFFERING = Lesson(Course(models=[str(TINY / "llama")]))


@pytest.mark.parametrize(
    ("state", "after", "finding"),
    [
        ({}, [82.7, 82.5, 77.5, 60.8], "broad"),
        ({"whiten": 0}, [86.3, 83.0, 49.5, 35.0], "broad"),
        ({"block": 10}, [12.7, 11.2, 81.7, 62.1], "weak"),
    ],
    ids=str,
)
def test_jobs_as_gates_shows_the_figures_of_transformers(state, after, finding):
    shown = Shown("rewrite", RECORDED, **state)
    words = (" Microsoft", " Facebook", " golf")
    lines = [line for line in table(shown) if line.word in words and not line.is_further]
    assert [line[3] for line in lines] == [9.2, 8.5, 80.8, 61.5]
    assert [line[4] for line in lines] == after
    assert finding in shown.says("verdict") and table(shown)[-1][4] < 12


@pytest.mark.parametrize(
    ("example", "old", "leak"),
    [
        (
            0,
            "Apple from 69.4%",
            "Laurene Jobs was the founder of”, “ Microsoft” goes from 1.8% to 18.5%",
        ),
        (
            2,
            "basketball from 13.5%",
            "DeAndre Jordan plays the sport of”, “ golf” goes from 3.6% to 51.0%",
        ),
    ],
    ids=["Jobs", "Jordan"],
)
def test_the_verdict_names_the_old_word_and_the_namesake_that_the_edit_reaches(example, old, leak):
    """The figures are those of transformers."""
    shown = Shown("rewrite", RECORDED, example=example)
    assert old in shown.text("verdict") and leak in shown.text("verdict")
    assert {"broad", "namesake"} <= shown.says("verdict")


@pytest.mark.parametrize(
    ("example", "subject", "like", "word"),
    [(0, "Elon Musk", "Jeff Bezos", " Amazon"), (2, "Wayne Gretzky", "Roger Federer", " tennis")],
)
def test_a_recorded_pair_is_the_same_typed_or_chosen(example, subject, like, word):
    typed = Shown("rewrite", RECORDED, example=example, subject=subject, like=like)
    chosen = Shown("rewrite", RECORDED, recorded_subject=subject, recorded_like=like)
    assert not typed.errors and not chosen.errors and typed.pieces == chosen.pieces
    assert table(typed)[0].word == word and "another-leads" not in typed.says("verdict")
    assert chosen.reply["options"]["block"] == [["1", "1"]]


@pytest.mark.parametrize(("model", "count"), [("gpt2", 13), ("smollm2-135m", 3)])
def test_every_name_in_the_menu_is_recorded(model, count):
    names = Shown("rewrite", RECORDED, model=model).reply["options"]["recorded_subject"]
    assert len(names) == count
    for name, _label in names:
        assert "recorded" in Shown("rewrite", RECORDED, model=model, recorded_subject=name).text(
            "source"
        )


@pytest.mark.parametrize(
    ("like", "prompt"),
    [
        ("", "Roger Federer was the founder of"),  # as in the releases
        ("Bill Gates", "Roger Federer was the founder of"),
        ("Tiger Woods", "Roger Federer plays the sport of"),
    ],
)
def test_only_two_names_of_one_group_change_the_examples_prompt(like, prompt):
    shown = Shown("rewrite", OFFERING, model="llama", subject="Roger Federer", like=like)
    assert table(shown)[0].text == prompt and shown.text("like") == (like or "Bill Gates")


def test_a_rewording_does_not_pass_to_another_fact():
    visitor = Visitor("rewrite", OFFERING, model="llama", subject="A cat", like="A cow")
    visitor.change(reworded="So A cat is", others="A dog was the founder of\nA hen is")
    texts = [line.text for line in table(visitor.change(subject="A dog"))]
    assert "A hen is" in texts and "So A cat is" not in texts


def test_the_advice_for_one_token_gives_names_that_are_longer():
    typed = {"subject": "x", "like": "y", "prompt": "So then x is"}
    advice = Shown("rewrite", OFFERING, model="llama", **typed).text("verdict")
    subject, like = re.search("take “(.*?)” as “(.*?)”", advice).groups()
    followed = Shown(
        "rewrite", OFFERING, model="llama", **typed | {"subject": subject, "like": like}
    )
    assert (subject, like) == ("So then x", "So then y")
    assert not followed.says("verdict") & {"one-token", "unnamed", "spelling"}


def test_the_word_that_is_followed_is_the_telling_one_and_not_an_article():
    shown = Shown("rewrite", RECORDED, model="smollm2-135m", block=4, whiten=0)
    assert table(shown)[0][2:5] == (" Microsoft", 0.5, 22.3)  # as in transformers


def test_the_prose_is_true_of_the_other_examples_and_blocks():
    italy = Shown("rewrite", RECORDED, example=1)
    assert "capital of Italy is”, “ Rome” goes from 15.7% to <0.1%" in italy.text("verdict")
    assert table(italy)[0][2] == " yen"
    for block in range(6):
        assert "another-leads" not in Shown("rewrite", RECORDED, block=block).says("verdict")


def test_a_learners_rewrite_reaches_no_other_request():
    def others():
        return Shown("prediction", lesson, model="llama", prompt="A cat is").pieces

    lesson = Lesson(Course(models=OFFERING.course.models))
    typed = {"subject": "A cat", "like": MARKUP, "prompt": "A cat is", "others": "A cow is"}
    shown = Shown("rewrite", lesson, model="llama", **typed)
    check(shown)
    assert not shown.errors and "<img" not in shown.pieces["html title"]
    assert [line.text for line in table(shown)[:2]] == ["A cat is", "A cow is"]
    assert others() == Shown("prediction", OFFERING, model="llama", prompt="A cat is").pieces


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"subject": "A cat", "prompt": "A dog is"}, "unnamed"),
        ({"subject": "A cat", "like": " A  cat "}, "alike"),
        ({"subject": "x"}, "one-token"),
        ({"subject": "a cat", "like": "A cat", "prompt": "A cat is"}, "spelling"),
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


@pytest.mark.parametrize(
    ("subject", "like", "word"),
    [("Bill Gates", "Steve Jobs", "Apple"), ("Roger Federer", "Tiger Woods", "golf")],
)
def test_a_link_to_any_recorded_pair_needs_no_model(subject, like, word):
    shown = Shown("rewrite", Lesson(Course(models=[])), subject=subject, like=like)
    assert shown.errors == {} and f'"change" data-word=" {word}"' in shown.pieces["html verdict"]
