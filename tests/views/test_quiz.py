import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ffn_widget.common.errors import InputError
from ffn_widget.common.resources import ASSETS
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import Course
from ffn_widget.views.quiz import frame
from ffn_widget.views.quiz.questions import parse_quiz, read_quiz
from tests.helpers import LESSON, Shown

SHIPPED = read_quiz(ASSETS / "views/quiz/questions.toml")
ONE = """[[question]]
ask = "Is it café?"
[[question.answer]]
text = "Yes"
why = "It is."
right = true
[[question.answer]]
text = "No"
why = "Look again."
link = "view=collapse&activation=none"
"""


def test_every_answer_has_its_own_explanation_and_a_link_that_works():
    answers = [answer for question in SHIPPED for answer in question.answers]
    assert len({answer.why for answer in answers}) == len(answers)
    for answer in answers:
        assert answer.link
        LESSON.check_link(answer.link)


def test_an_answer_that_speaks_of_the_diagram_brings_it_into_sight():
    links = [a.link for question in SHIPPED for a in question.answers if "diagram" in a.why]
    assert links
    for link in links:
        layout = LESSON.shell(LESSON.view(link.view))["html"]
        assert "diagram" in re.search(f'<[^<>]*data-anchor="{link.anchor}"[^<>]*>', layout)[0]


def test_neither_place_nor_length_gives_the_answer_away():
    def places(order):
        return Counter([a.right for a in order(q.answers)].index(True) for q in SHIPPED)

    assert max(places(list).values()) <= 3
    assert max(places(lambda answers: sorted(answers, key=lambda a: len(a.text))).values()) <= 3


def test_a_teachers_quiz_is_the_one_shown():
    lesson = Lesson(Course(quiz=parse_quiz(ONE)))
    assert "Look again." in Shown("quiz", lesson, q1="b").text("q1")
    assert "It is." in Shown("quiz", lesson, q1="a").text("q1")


def test_equations_are_drawn_and_prices_and_markup_stay_text():
    text = r"'$W_1$ or \(\nabla\), <i>, $5 or $6'"
    quiz = parse_quiz(re.sub(r'"(Is it café\?|Yes|It is\.)"', lambda _: text, ONE))
    lesson = Lesson(Course(quiz=quiz))
    layout = lesson.shell(lesson.view("quiz"))["html"]
    feedback = frame.feedback("q1", quiz[0], {"q1": "a"}).html["q1"]
    for html, times in ((layout, 2), (feedback, 1)):
        for piece in ("<msub><mi>W</mi><mn>1</mn></msub>", "∇", "&lt;i&gt;, $5 or $6"):
            assert html.count(piece) == times


@pytest.mark.parametrize("page", ["embed=1", "lang=es&amp;tour=4&amp;present=1"])
def test_a_link_may_be_pasted_from_share(page, caplog):
    pasted = f"https://example.edu/ffn.html?{page}&amp;view="
    assert parse_quiz(ONE.replace("view=", pasted)) == parse_quiz(ONE)
    assert ("not a step" in caplog.text) == ("tour" in page)


def test_a_link_keeps_its_figure_and_notation():
    quiz = parse_quiz(ONE.replace("=none", "=none&figure=grid&notation=columns"))
    feedback = frame.feedback("q1", quiz[0], {"q1": "b"}).html["q1"]
    assert "figure=grid&amp;notation=columns" in feedback


@pytest.mark.parametrize(
    ("typed", "link", "anchor"),
    [
        ("view=collapse&expansion=8#width", "view=collapse&expansion=8", "width"),
        ("https://example.edu/app?layers=1&embed=1#width", "view=collapse&layers=1", "width"),
        ("sentence=C# is no. #1", "view=collapse&sentence=C%23+is+no.+%231", ""),
        ("sentence=a%23b", "view=collapse&sentence=a%23b", ""),
        ("?sentence=Why not?&token=1", "view=collapse&sentence=Why+not%3F&token=1", ""),
    ],
)
def test_a_links_last_value_is_whole_and_apart_from_its_anchor(typed, link, anchor):
    answer = parse_quiz(ONE.replace("view=collapse&activation=none", typed))[0].answers[1]
    assert (answer.link.query, answer.link.anchor) == (link, anchor)


@pytest.mark.parametrize("space", "\u00a0\u2003\u2009\u202f\u3000")
def test_any_kind_of_space_is_a_space(space):
    assert parse_quiz(ONE.replace(" ", space).replace("\n", f"{space}\n{space}")) == parse_quiz(ONE)


def test_a_quiz_may_be_copied_with_its_markdown_fence():
    assert parse_quiz(f"\n```toml\n{ONE}```\n") == parse_quiz(ONE)
    with pytest.raises(InputError, match="line 4,"):
        parse_quiz(f"\n```toml\n{ONE.replace('ask =', 'ask')}```\n")


def test_a_quiz_saved_on_windows_is_the_same(tmp_path):
    (tmp_path / "quiz.toml").write_bytes(ONE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_quiz(tmp_path / "quiz.toml") == parse_quiz(ONE)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("right = true", "", "Exactly one"),
        ("right = true", 'right = "yes"', "true or false"),
        ("why =", "because =", "because"),
        ('why = "It is."', "", "“why” is missing"),
        ('"No"', r'"$a \times b$"', "LaTeX"),
        ('"No"', r'"$\nabla$"', "backslash"),
        ('"No"', "'$x^$'", "cannot be read"),
        ("view=collapse&activation=none", "https://example.edu/notes", "into the lesson"),
        ("view=collapse&activation=none", "tour=4", "cannot lead to a step"),
        ('"No"', '"No', "not valid TOML"),
        ('"No"', '\u200b"No"', r"line 18.*U\+200B, zero width space"),
        ("right =", "\ufeffright =", r"U\+FEFF"),
        ("true\n", "true\u2028", "line separator"),
        ('"No"', '"N\x0bo"', "control character"),
        ('"No"', "“No”", "left double quotation mark.*straight"),
        ('"No"', f'"{"o" * 1001}"', "1,000 characters"),
        ("activation=none", "activation=banana", "banana"),
        ("link =", "[[question.answer]]\n" * 7 + "link =", "from 2 to 8"),
    ],
    ids=range(18),
)
def test_the_question_at_fault_is_named(old, new, named):
    with pytest.raises(InputError, match=f"Question 2.*{named}"):
        Lesson(Course(quiz=parse_quiz(ONE + ONE.replace(old, new))))


def test_a_quiz_past_the_limits_is_refused(tmp_path):
    assert len(parse_quiz(ONE * 50)) == 50
    with pytest.raises(InputError, match="1 to 50"):
        parse_quiz(ONE * 51)
    (tmp_path / "quiz.toml").write_text("#" * 200_001)
    with pytest.raises(InputError, match="200 KB"):
        read_quiz(tmp_path / "quiz.toml")


@given(
    st.integers(0, len(ONE)),
    st.integers(0, 20),
    st.text('[]"=.\n 1a{}', max_size=6) | st.text(max_size=4),
)
def test_any_damage_gives_a_quiz_or_a_message(at, cut, typed):
    try:
        lesson = Lesson(Course(quiz=parse_quiz(ONE[:at] + typed + ONE[at + cut :])))
    except InputError as error:
        assert len(str(error)) < 400
    else:
        assert Shown("quiz", lesson, q1="a").text("q1")
