"""The language in which a learner reads the lesson. docs/languages.md says how to add one.

Text is written in English, as whole sentences with named values, and marked with `_`. It is
translated only inside `using`, so Python's own callers and the command line always get English.
"""

import gettext
import io
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.resources import ASSETS

if TYPE_CHECKING:
    from babel.messages import Catalog

T = TypeVar("T")

ORIGINAL = "en"
FOLDER = ASSETS / "languages"

_current = ContextVar("language", default=ORIGINAL)
current = _current.get


@dataclass(frozen=True)
class Language:
    name: str  # in that language
    tag: str  # for HTML's `lang`
    thousands: str = ","  # what parts the thousands of a number
    note: str = ""  # who translated it, in that language


@cache
def languages() -> dict[str, Language]:
    """By code, the original first."""
    files = sorted(FOLDER.glob("*/about.toml"), key=lambda f: (f.parent.name != ORIGINAL, f))
    return {f.parent.name: Language(**tomllib.loads(f.read_text("utf-8"))) for f in files}


def find(text: str) -> str | None:
    """The code that some text means: `ES` and `es-MX` are `es`, unless there is a closer one."""
    code = text.strip().lower().replace("_", "-")
    return next((each for each in (code, code.split("-")[0]) if each in languages()), None)


def checked(text: str) -> str:
    if code := find(text):
        return code
    raise InputError(f"There is no language {quoted(text)}. Use one of: {', '.join(languages())}.")


@contextmanager
def using(code: str) -> Iterator[None]:
    token = _current.set(code)
    try:
        yield
    finally:
        _current.reset(token)


def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (FOLDER / code / "messages.po").open("rb") as file:
        return read_po(file)


def compiled(code: str) -> bytes:
    """Python in a browser has no Babel, and is given this as messages.mo."""
    from babel.messages.mofile import write_mo

    write_mo(data := io.BytesIO(), catalogue(code))
    return data.getvalue()


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == ORIGINAL:
        return gettext.NullTranslations()
    given = FOLDER / code / "messages.mo"
    data = given.read_bytes() if given.exists() else compiled(code)
    return gettext.GNUTranslations(io.BytesIO(data))


def translations() -> gettext.NullTranslations:
    return _translations(current())


def grouped(number: float) -> str:
    """The number with its thousands parted, as the current language parts them."""
    return f"{number:,}".replace(",", languages()[current()].thousands)


def _(message: str, /, **values: object) -> str:
    """A sentence in the current language. Its values are named, as in `%(count)s`."""
    text = translations().gettext(message)
    return text % values if values else text


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """As `_`, for a sentence that changes with a count. That is `%(num)s` in it."""
    return translations().ngettext(one, several, count) % {"num": grouped(count), **values}


class N_(str):
    """Text that is declared before any language is chosen, such as a label.

    It is English to Python. Templates translate it, and other code does with `translated`.
    """

    __slots__ = ()


def translated(value: T) -> T | str:
    return translations().gettext(value) if isinstance(value, N_) else value


def localised(name: str) -> str:
    """The name, among the assets, of a file of long prose in the current language."""
    own = f"{FOLDER.name}/{current()}/{name}"
    return own if (FOLDER.parent / own).is_file() else name


@cache
def for_the_script(code: str) -> dict[str, str]:
    """The translations that script/common/language.js needs."""
    return {
        message.id: message.string
        for message in (catalogue(code) if code != ORIGINAL else ())
        if isinstance(message.id, str) and isinstance(message.string, str) and message.string
        if any(file.endswith(".js") for file, _line in message.locations) and not message.fuzzy
    }
