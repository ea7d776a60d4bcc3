"""What every format is written from: the variants, a teacher's questions, and links to a lesson."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlsplit

import numpy as np
from markupsafe import Markup

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import ORIGINAL
from ffn_widget.teaching.homework.problems import PROBLEMS, Problem, Variant, draw
from ffn_widget.ui.equations import with_equations
from ffn_widget.ui.link import Link
from ffn_widget.ui.markup import render
from ffn_widget.views.quiz.questions import Answer, Question

MAX_URL_CHARACTERS = 1000

_PUNCTUATION = re.compile(r"(?P<html><[^>]*>|&#?\w+;)|[!-/:-@\[-`{-~]")
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # of a set's name. With no vowels, it spells nothing.
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Group:
    """One problem. A learner gets one of its variants."""

    kind: str
    title: str
    number: int  # among all the problems, whichever were chosen
    variants: list[Variant]


@dataclass(frozen=True)
class Assignment:
    variants: int
    seed: int
    url: str = ""  # from `lesson_address`; without one, feedback has no links
    quiz: Sequence[Question] = ()
    problems: Sequence[Problem] = ()  # in this order; none means all
    columns: bool = False  # whether vectors are written as columns
    language: str = ORIGINAL

    @cached_property
    def groups(self) -> list[Group]:
        known = {each: (title, n) for n, (title, each) in enumerate(PROBLEMS.items(), start=1)}
        return [
            Group(problem.__name__, *known[problem], draw(problem, self.variants, self.seed))
            for problem in dict.fromkeys(self.problems or known)
        ]

    @cached_property
    def name(self) -> str:
        """What tells sheets and their key from another set's.

        It is made from what the first sheet shows, so it says nothing more about the seed.
        """
        shown = [_in_url(v) for group in self.groups for v in group.variants[0].given.values()]
        shown += [text for q in self.quiz for text in (q.ask, *(a.text for a in q.answers))]
        digest = hashlib.sha256("\n".join([str(self.columns), *shown]).encode()).digest()
        return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:5])

    def network_link(self, variant: Variant) -> str:
        if not (self.url and variant.state):
            return ""
        settings = {name: _in_url(value) for name, value in variant.state.items()}
        return self._address(Link("hand", settings, anchor=variant.anchor))

    def answer_link(self, answer: Answer) -> str:
        return self._address(answer.link) if self.url and answer.link else ""

    def _address(self, link: Link) -> str:
        page = {"notation": "columns"} if self.columns else {}
        page |= {} if self.language == ORIGINAL else {"lang": self.language}
        href = replace(link, page={**link.page, **page}).href
        return self.url + href.replace(";", "%3B")  # Some servers split a query at a ;.

    def render(self, template: str, minus: str = "−") -> str:
        return render(f"homework/{template}", work=self, literal=literal, minus=minus)


def _in_url(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return str(value)
    return ";".join(",".join(map(str, row)) for row in np.atleast_2d(value).astype(int))


def literal(text: str) -> Markup:
    """A person's text as HTML in which Markdown, TeX and Moodle's filters find no syntax.

    Its equations are drawn as the lesson's quiz draws them, in MathML.
    """
    html = with_equations(_NOT_IN_XML.sub("", text))
    return Markup(_PUNCTUATION.sub(lambda found: found["html"] or f"&#{ord(found[0])};", html))


def lesson_address(typed: str) -> str:
    """The address without the state that it has when it is copied from a browser."""
    address = re.split("[?#]", typed.strip())[0]
    try:
        parts = urlsplit(address)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    if not (whole and address.isprintable()) or " " in parts.netloc:
        raise InputError(
            f"--url must be a web address that learners can open, such as "
            f"https://example.edu/ffn.html, not {quoted(typed)}."
        )
    if len(address) > MAX_URL_CHARACTERS:
        raise InputError(f"--url is over the limit of {MAX_URL_CHARACTERS:,} characters.")
    # Spaces and the like are escaped; what is escaped already stays as it is.
    return parts._replace(path=quote(parts.path, safe="/%:@=+,;~")).geturl()
