import re

from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import VIEWS, Course
from ffn_widget.views.quiz.questions import parse_quiz
from tests.helpers import ROOT, Shown


def page(name):
    return (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")


def test_the_example_quiz_works():
    quiz = parse_quiz(re.search(r"```toml(.*?)```", page("teaching"), re.DOTALL)[1])
    assert "still equal one" in Shown("quiz", Lesson(Course(quiz=quiz)), q1="b").text("q1")


def test_the_reference_names_every_url_parameter():
    for view in VIEWS.keys() - {"quiz"}:
        line = re.search(rf"^\| `{view}` .*", page("reference"), re.MULTILINE)[0]
        assert [name for name in Shown(view).values if f"`{name}`" not in line] == []
