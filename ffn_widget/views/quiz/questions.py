"""Quiz questions, from a TOML file. Their text is plain, but for its equations."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import N_
from ffn_widget.common.resources import ASSETS
from ffn_widget.reading.text_files import parse_toml, read_file
from ffn_widget.ui.equations import with_equations
from ffn_widget.ui.link import Link
from ffn_widget.views import DEFAULT_VIEW

MAX_QUESTIONS = 50
MAX_ANSWERS = 8
MAX_TEXT_CHARACTERS = 1000


@dataclass(frozen=True)
class Answer:
    text: str
    why: str
    right: bool
    link: Link | None  # to a state that shows why


@dataclass(frozen=True)
class Question:
    ask: str
    answers: tuple[Answer, ...]


def built_in_quiz() -> list[Question]:
    """Unlike a teacher's, its texts are translated."""
    return [
        Question(N_(q.ask), tuple(replace(a, text=N_(a.text), why=N_(a.why)) for a in q.answers))
        for q in read_quiz(ASSETS / "views/quiz/questions.toml")
    ]


def read_quiz(path: Path) -> list[Question]:
    return read_file(path, parse_quiz)


def parse_quiz(text: str) -> list[Question]:
    document = parse_toml(text, "question")
    tables = _tables(_known(document, "question"), "question", "[[question]]", 1, MAX_QUESTIONS)
    questions = []
    for number, table in enumerate(tables, start=1):
        try:
            questions.append(_question(table))
        except InputError as error:
            raise InputError(f"Question {number}: {error}") from error
    return questions


def _question(table: dict[str, Any]) -> Question:
    table = _known(table, "ask", "answer")
    answers = []
    for number, entry in enumerate(
        _tables(table, "answer", "[[question.answer]]", 2, MAX_ANSWERS), start=1
    ):
        try:
            answers.append(_answer(_known(entry, "text", "why", "right", "link")))
        except InputError as error:
            raise InputError(f"Answer {number}: {error}") from error
    if (right := sum(answer.right for answer in answers)) != 1:
        raise InputError(f"Exactly one answer needs right = true, and {right} have it.")
    return Question(_text(table, "ask"), tuple(answers))


def _answer(table: dict[str, Any]) -> Answer:
    right = table.get("right", False)
    if not isinstance(right, bool):
        raise InputError(f"“right” is {quoted(right)}. Use true or false, without quotes.")
    link = _link(_text(table, "link")) if table.get("link", "") != "" else None
    return Answer(_text(table, "text"), _text(table, "why"), right, link)


def _link(text: str) -> Link:
    """A whole address from Share will do: its parameters and its anchor are what count."""
    if "=" not in text:
        raise InputError("“link” can only point into the lesson, like view=collapse&layers=1.")
    link = Link.parse(text)
    if "tour" in link.page and not (link.view or link.settings):
        raise InputError("“link” cannot lead to a step. Use a link to a view, from Share.")
    # The page's other parameters, such as its theme, belong to whoever opens it.
    page = {
        name: link.page[name] for name in ("figure", "settings", "notation") if name in link.page
    }
    if "tour" in link.page:
        logging.getLogger(__name__).warning(
            "Warning: The quiz’s link %s opens its view, and not a step of the tour.",
            quoted(text, 80),
        )
    return Link(link.view or DEFAULT_VIEW, link.settings, page, link.anchor)


def _known(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError("A key is spelled both with and without capitals. Use one spelling.")
    for key in lowered:
        if key not in keys:
            raise InputError(f"The key {quoted(key)} is unknown. Use: {', '.join(keys)}.")
    return lowered


def _tables(table: dict[str, Any], key: str, header: str, least: int, most: int) -> list[Any]:
    tables = table.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise InputError(f"Start each {key} with the line {header}.")
    if not least <= len(tables) <= most:
        raise InputError(f"There must be from {least} to {most} of {header}, not {len(tables)}.")
    return tables


def _text(table: dict[str, Any], key: str) -> str:
    if key not in table:
        raise InputError(f"“{key}” is missing.")
    value = table[key]
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"“{key}” must be some text, in quotes.")
    if len(value) > MAX_TEXT_CHARACTERS:
        raise InputError(f"“{key}” is over the limit of {MAX_TEXT_CHARACTERS:,} characters.")
    text = " ".join(value.split())
    if key != "link":
        with_equations(text)  # A mistake in one is the teacher's to see, not a learner's.
    return text
