"""The one reader for teachers' text files: a lesson, a quiz, or a model's controls."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.reading.pasted import as_typed

MAX_CHARACTERS = 200_000
T = TypeVar("T")

_TOML_HINT = 'Use straight "quotes", and true in small letters.'
_BACKSLASH_HINT = "Put text that has a backslash, such as LaTeX, in 'single quotes'."
_ESCAPES = {"\b": r"\b", "\f": r"\f", "\r": r"\r", "\t": r"\t", "\n": r"\n", "\x1b": r"\e"}
# What TOML makes of \beta, \frac, \rho and \times. A \n before most words is meant as a new line.
_EATEN_BACKSLASH = re.compile(
    r"[\b\f\x1b][a-zA-Z]*|[\r\t][a-z]+"
    r"|\n(abla|e|eq|eg|u|i|ot|otin|orm|leq|geq|mid|sim|exists|ewline|earrow|onumber)(?![a-zA-Z])"
)


def read_file(path: Path, parse: Callable[[str], T]) -> T:
    """What `parse` makes of the file's text. Every message names the file."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"The file may be at most {MAX_CHARACTERS // 1000} KB.")
        if "\0" in text:  # UTF-16 of plain letters passes for UTF-8.
            raise UnicodeError
        return parse(text)
    except UnicodeError as error:
        raise InputError(
            f"{path}: This is not UTF-8 text. Save it as plain text, in UTF-8."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_toml(text: str, entry: str) -> dict[str, Any]:
    """A file of `[[entry]]` tables. A message says which of them is at fault."""
    text = as_typed(text)
    try:
        document = tomllib.loads(text)
        texts = list(_texts(document))
    except tomllib.TOMLDecodeError as error:
        raise InputError(_not_toml(text, str(error), entry)) from error
    except (RecursionError, ValueError) as error:
        raise InputError("The file is nested too deeply, or has a number too long.") from error
    eaten = dict.fromkeys(found[0] for each in texts for found in _EATEN_BACKSLASH.finditer(each))
    for command in filter(text.__contains__, (_ESCAPES[each[0]] + each[1:] for each in eaten)):
        if typed := re.search(rf'"[^"]*?(?<!\\){re.escape(command)}(?![a-zA-Z])', text):
            lines = text[: typed.end()].split("\n")
            raise InputError(
                f"{_which(entry, lines)}In double quotes, TOML takes the backslash out of "
                f"{quoted(command)} (at line {len(lines)}). {_BACKSLASH_HINT}"
            )
    return document


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _not_toml(text: str, complaint: str, entry: str) -> str:
    """The parser's complaint, with its entry, and any character there that is hard to see."""
    lines, hint = text.split("\n"), _TOML_HINT
    if place := re.search(r"\(at line (\d+), column (\d+)\)$", complaint):
        lines, column = lines[: int(place[1])], int(place[2])
        found = lines[-1][column - 1 : column].strip("\t\r")
        if "\\" in lines[-1][max(column - 3, 0) : column]:
            hint = _BACKSLASH_HINT
        elif not (found.isascii() and found.isprintable()):
            name = unicodedata.name(found, "control character").lower()
            hint = f"The character there is U+{ord(found):04X}, {name}. Delete or retype it."
            hint = f"{hint} {_TOML_HINT}" if "quotation" in name else hint
    return f"{_which(entry, lines)}This is not valid TOML: {complaint}. {hint}"


def _which(entry: str, lines: list[str]) -> str:
    """The entry that the last of these lines belongs to, as the start of a message."""
    number = sum(line.strip().lower().startswith(f"[[{entry}]]") for line in lines)
    return f"{entry.capitalize()} {number}: " if number else ""
