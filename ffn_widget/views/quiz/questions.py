"""Quiz questions, from a TOML file. All of their text is plain text."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ffn_widget.errors import InputError, quoted
from ffn_widget.ui.link import Link
from ffn_widget.views import DEFAULT_VIEW

MAX_QUIZ_BYTES = 200_000
MAX_QUESTIONS = 50
MAX_ANSWERS = 8
MAX_TEXT_CHARACTERS = 1000

_TOML_HINT = 'Use straight "quotes", no backslashes, and true in small letters.'
# What TOML makes of \beta, \frac, \rho and \times.
_EATEN_BACKSLASH = re.compile(r"[\b\f\r]|(?<![\n\t])\t[a-z]")
# Web pages and word processors put these where a space was typed. TOML takes none of them.
_OTHER_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_IN_A_FENCE = re.compile(r"(\s*)```\w* *(\r?\n.*\n) *```\s*", re.DOTALL)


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


def read_quiz(path: Path) -> list[Question]:
    try:
        if path.stat().st_size > MAX_QUIZ_BYTES:
            raise InputError(f"A quiz may be at most {MAX_QUIZ_BYTES // 1000} KB.")
        return parse_quiz(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_quiz(text: str) -> list[Question]:
    text = _OTHER_SPACES.sub(" ", text)
    if fenced := _IN_A_FENCE.fullmatch(text):
        text = fenced[1] + fenced[2]  # Lines keep their numbers.
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_not_toml(text, str(error))) from error
    except (RecursionError, ValueError) as error:
        raise InputError("The quiz is nested too deeply, or has a number too long.") from error
    tables = _tables(_known(document, "question"), "question", "[[question]]", 1, MAX_QUESTIONS)
    questions = []
    for number, table in enumerate(tables, start=1):
        try:
            questions.append(_question(table))
        except InputError as error:
            raise InputError(f"Question {number}: {error}") from error
    return questions


def _not_toml(text: str, complaint: str) -> str:
    """The parser's complaint, with its question, and any character there that is hard to see."""
    lines, hint = text.split("\n"), _TOML_HINT
    if place := re.search(r"\(at line (\d+), column (\d+)\)$", complaint):
        lines, column = lines[: int(place[1])], int(place[2])
        found = lines[-1][column - 1 : column].strip("\t\r")
        if not (found.isascii() and found.isprintable()):
            name = unicodedata.name(found, "control character").lower()
            hint = f"The character there is U+{ord(found):04X}, {name}. Delete or retype it."
            hint = f"{hint} {_TOML_HINT}" if "quotation" in name else hint
    number = sum(line.strip().lower().startswith("[[question]]") for line in lines)
    question = f"Question {number}: " if number else ""
    return f"{question}The quiz is not valid TOML: {complaint}. {hint}"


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
    # The page's own parameters, such as its theme, belong to whoever opens it.
    return Link(link.view or DEFAULT_VIEW, link.settings, anchor=link.anchor)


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
    if _EATEN_BACKSLASH.search(value):
        raise InputError(f"“{key}” has a backslash code, but LaTeX is not drawn. Type ×, W₁ or σ.")
    if len(value) > MAX_TEXT_CHARACTERS:
        raise InputError(f"“{key}” is over the limit of {MAX_TEXT_CHARACTERS:,} characters.")
    return " ".join(value.split())
