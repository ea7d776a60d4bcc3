"""The one place that takes out of a text what copying, pasting and saving put into it."""

import re
import unicodedata

# Web pages and word processors put these where a space was typed.
_OTHER_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f]")
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")
_FENCE = re.compile(r"^[ \t]*(?:```+ ?|~~~)[\w{}.+-]*[ \t]*$", re.MULTILINE)
_BLOCK = re.compile(rf"{_FENCE.pattern}\n(.*?)(?:```|~~~)", re.MULTILINE | re.DOTALL)
_WHOLLY_FENCED = re.compile(r"(\s*)```(\w*) *(\r?\n.*\n) *```\s*", re.DOTALL)


def clean(text: str) -> str:
    """Data with plain spaces and line ends, composed accents, and no invisible marks."""
    text = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    return _OTHER_SPACES.sub(" ", _CONTROLS.sub(" ", _INVISIBLE.sub("", text)))


def clean_lines(text: str) -> list[str]:
    """The lines of clean data. A code fence becomes an empty line, so lines keep their numbers."""
    return _FENCE.sub("", clean(text)).split("\n")


def code_blocks(text: str) -> list[str]:
    """What each code fence holds, in clean data that may have prose around them."""
    return _BLOCK.findall(text)


def as_typed(text: str, *languages: str) -> str:
    """A document with plain spaces, and without a code fence around the whole of it.

    Its other marks and fences may be meant, and its lines keep their numbers. With `languages`,
    only a fence that names one of them is taken off.
    """
    text = _OTHER_SPACES.sub(" ", text)
    fenced = _WHOLLY_FENCED.fullmatch(text)
    if fenced and (not languages or fenced[2].lower() in languages):
        return fenced[1] + fenced[3]
    return text
