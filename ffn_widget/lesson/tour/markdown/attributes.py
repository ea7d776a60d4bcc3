"""Attributes, as Pandoc, knitr and HTML write them: `{#id .class name=value}`."""

import re

_VALUE = r""""[^"]*"|'[^']*'|[^\s{}"']++"""
# Braces that hold anything else, such as a set, are text.
BRACED = rf"\{{ *(?:(?:[#.=][^\W\d][\w:.-]*+|[\w-]{{2,}}=(?:{_VALUE})|-)\s*)+\}}"
_ATTRIBUTE = re.compile(rf"([#.=]?)(\w[\w:.-]*)(?:\s*=\s*({_VALUE}))?")
_NAMES = {"#": "id", "=": "raw"}


def read_attributes(text: str) -> dict[str, str | int | float]:
    """A bare word is a class. The values of a repeated name are joined by spaces."""
    values: dict[str, list[str]] = {}
    for sign, name, value in _ATTRIBUTE.findall(text):
        key = name.lower() if value else _NAMES.get(sign, "class")
        values.setdefault(key, []).append(value.strip("\"',") or name)
    return {key: " ".join(each) for key, each in values.items()}


def respelled(text: str) -> str:
    """For markdown-it's plugin, which cannot read `width=60%` or a value in single quotes."""
    values = {key: re.sub('[{}"]', "", str(value)) for key, value in read_attributes(text).items()}
    return "{" + " ".join(f'{key}="{value}"' for key, value in values.items()) + "}"
