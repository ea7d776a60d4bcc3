"""Who may see a block, span, heading or cell. Whatever is in doubt is left out."""

import re
from collections.abc import Collection, Mapping

FORMATS = ("html", "revealjs")  # Quarto's pages and its slides

# An attribute, the values of it that keep content from learners, and what such content is.
_PRIVATE = [
    ("class", r"(?<!\S)(speaker-)?notes(?!\S)", "A speaker’s note"),
    ("class", r"(?<!\S)(hidden|d-none)(?!\S)", "Hidden content"),
    ("hidden", r"^(?!false)", "Hidden content"),
    ("style", r"display\s*:\s*none|visibility\s*:\s*hidden", "Hidden content"),
    ("(data-)?visibility", r"^(?!uncounted$|visible$)", "A hidden slide"),
    ("echo|include", r"^(?!(true|t|yes|fenced)$)", "Code that Quarto does not show"),
    ("raw", "", "Raw content for another format"),
    ("(when|unless)-format", r"[^\w :+-]", "Content for a format that cannot be read"),
    ("(when|unless)-(?!format$).*", "", "Content that depends on a profile or on metadata"),
]


def why_private(attributes: Mapping[str, object], formats: Collection[str] = FORMATS) -> str:
    """What such content is, if it is to be left out. It must be visible in all of `formats`."""
    for name, value in attributes.items():
        for names, values, what in _PRIVATE:
            if re.fullmatch(names, name) and re.search(values, str(value), re.IGNORECASE):
                return what
    classes = str(attributes.get("class")).lower().split()
    for kind, hides_if in (("content-hidden", True), ("content-visible", False)):
        if kind in classes and any(_holds(attributes, each) == hides_if for each in formats):
            return "Content that Quarto hides on its pages or slides"
    return ""


def _holds(conditions: Mapping[str, object], shown_as: str) -> bool:
    """To Quarto, slides are HTML too. An extension's format ends in the one that it builds on."""

    def is_named(condition: str) -> bool:
        names = str(conditions.get(condition)).lower().split()
        return any(n in ("html", "html:js") or n.endswith(shown_as) for n in names)

    is_wanted = "when-format" not in conditions or is_named("when-format")
    return is_wanted and not is_named("unless-format")
