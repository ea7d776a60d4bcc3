"""A plain export: its tables against Python, and links to typed values."""

import pytest
from numpy.testing import assert_array_equal

from ffn_widget.export.single_file import export_html
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import Course
from ffn_widget.views.quiz.questions import parse_quiz
from tests.driver import Learner
from tests.figures import save
from tests.helpers import Shown

ROW = "1 2 3 4 5 6 7 8"
LINKS = [f"view=collapse&sentence=Cats++nap&seed=7&row={ROW}", "view=tokens&token=2"]
LINKS += [f"view=hand&preset={preset}&w1=2,1;-1,3" for preset in ("abs", "xor")]
QUIZ = '[[question]]\nask = "Which?"\n' + "".join(
    f'[[question.answer]]\ntext = "Way {n}"\nwhy = "So."\n'
    f'right = {str(not n).lower()}\nlink = "{to}"\n'
    for n, to in enumerate(LINKS)
)
START = {"sentence": "Hello world", "seed": "3", "collapse.layers": "1", "tokens.token": "1"}


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    lesson, warnings = Lesson(Course(quiz=parse_quiz(QUIZ), models=())), []
    page = export_html(
        lesson, ["collapse", "tokens", "hand", "quiz"], START, "quiz", warn=warnings.append
    )
    assert warnings == []
    (file := tmp_path_factory.mktemp("teacher") / "ffn.html").write_text(page, encoding="utf-8")
    return file.as_uri()


def test_a_quiz_link_opens_its_typed_state_and_the_controls_work_from_there(visit, teachers):
    learner = visit(teachers)
    learner.choose("Way 0")
    learner.click("link", "See it")
    typed = {"sentence": "Cats nap", "seed": 7}
    assert_array_equal(
        learner.column("output"), Shown("collapse", row=ROW, **typed).column("output")
    )
    learner.choose("ReLU", "nap")
    expected = Shown("collapse", activation="relu", token=1, **typed).column("output")
    assert_array_equal(learner.column("output"), expected)

    learner.frame.wait_for_url("**/*token=1*")
    assert_array_equal(visit(learner.frame.url).column("output"), expected)
    learner.click("button", "Reset")
    teachers_own = Shown("collapse", sentence="Hello world", seed=3, layers=1)
    assert_array_equal(learner.column("output"), teachers_own.column("output"))


def test_a_link_to_a_third_word_works_in_a_file_of_two_words(visit, teachers):
    learner = visit(teachers)
    learner.choose("Way 1")
    learner.click("link", "See it")
    assert learner.role("radio", "moves").is_checked()
    assert learner.frame.locator("[data-notice]").is_hidden()


def test_links_with_the_same_weights_keep_their_own_presets(visit, teachers):
    for way, preset in (("Way 2", "abs"), ("Way 3", "xor")):
        learner = visit(teachers)
        learner.choose(way)
        learner.click("link", "See it")
        learner.choose("GELU")
        expected = Shown("hand", preset=preset, w1="2,1;-1,3", activation="gelu")
        assert_array_equal(learner.column("output"), expected.column("output"))
    learner.frame.select_option('[data-setting="preset"] select', "bump")
    learner.settle()
    assert "w1=2" not in learner.address() and "preset=bump" in learner.address()
    assert learner.frame.locator("[data-notice]").is_hidden()


def test_a_saved_figure_names_the_sentence_and_seed_that_have_no_field(visit, teachers):
    svg = save(visit(f"{teachers}?view=collapse"), "output")
    assert "Sentence: Hello world" in svg and "Seed: 3" in svg


def test_every_view_opens_on_its_own_choices(visit, teachers):
    learner = visit(f"{teachers}?view=collapse")
    assert learner.role("radio", "1 layer").is_checked()
    learner.go("tokens")
    assert learner.role("radio", "world").is_checked()


def test_typed_text_that_no_link_holds_is_refused_in_one_message(visit, teachers):
    learner = visit(f"{teachers}?view=tokens&seed=12345&sentence=a+b+c+d+e+f&token=5")
    [refusal, _] = learner.frame.locator("[data-notice] p").all_inner_texts()
    assert "changing Sentence, Seed needs the live lesson" in refusal


def test_a_link_to_a_recorded_prompt_shows_it(visit, exported):
    [_, (number, prompt), *_] = Shown("model").reply["options"]["example"]
    learner = visit(f"{exported}?view=model&prompt={prompt}")
    assert learner.role("combobox", "Example").input_value() == number
    assert learner.frame.locator("[data-notice]").is_hidden()


def test_only_an_old_browser_is_told_so(new_page, teachers):
    page = new_page()
    page.goto(teachers)
    Learner(page)
    assert "too old" not in page.inner_text("body")
    page.add_init_script("delete window.DecompressionStream")
    page.reload()
    assert page.inner_text("body").strip().startswith("This browser is too old")
