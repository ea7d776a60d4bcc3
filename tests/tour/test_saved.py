"""Untidy lessons and quizzes of each release. Beside each, as JSON, is what that release showed."""

import html
import json
import re
from pathlib import Path

import pytest

from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import checked_tour, read_tour
from ffn_widget.views import Course
from ffn_widget.views.quiz.frame import written
from ffn_widget.views.quiz.questions import read_quiz
from tests.helpers import LESSON

SAVED = Path(__file__).with_name("saved")


def saved(pattern):
    files = sorted(SAVED.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("file", files, ids=lambda f: f"{f.parent.name}/{f.name}")


def shown_then(file):
    return json.loads(file.with_suffix(".json").read_text(encoding="utf-8"))


def words(markup):
    """Its text, with each equation's symbols in ⟨⟩."""
    text = re.sub(r"(?s)<math.*?</math>", lambda m: f"⟨{''.join(m[0].split())}⟩", str(markup))
    return " ".join(html.unescape(re.sub(r"<[^>]*>|(?<=⟩)\n+", "", text)).split())


@saved("*.toml")
def test_a_quiz_shows_what_it_did(file):
    questions = Lesson(Course(quiz=read_quiz(file))).course.quiz
    assert shown_then(file) == [
        {
            "ask": words(written(question.ask)),
            "answers": [
                {
                    "text": words(written(answer.text)),
                    "why": words(written(answer.why)),
                    "right": answer.right,
                    "link": answer.link.href if answer.link else "",
                }
                for answer in question.answers
            ],
        }
        for question in questions
    ]


@saved("*.md")
def test_a_lesson_shows_what_it_did(file):
    tour = checked_tour(read_tour(file), LESSON.view)
    assert shown_then(file) == {
        "title": words(tour.title),
        "introduction": words(tour.introduction),
        "steps": [
            {
                "title": words(step.title),
                "text": words(step.text),
                "options": [words(option) for option in step.options],
                "right": step.right,
                "outcome": words(step.outcome),
                "links": [link.href for link in (step.opening, *step.links)],
            }
            for step in tour.steps
        ],
    }
