"""A teacher's Markdown as tokens and as HTML. Raw HTML stays text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ffn_widget.errors import InputError
from ffn_widget.tour.addresses import read_address
from ffn_widget.tour.equations import mathml
from ffn_widget.tour.steps import LineError, WrittenLink
from ffn_widget.views import VIEWS

# What people type, or word processors write, where Markdown is stricter. Lines keep their numbers.
_RESPELLINGS: list[tuple[str, Any]] = [
    (r"\r\n?", "\n"),
    ("[\u00a0\u2000-\u200a\u202f\u3000]", " "),
    ("[\u200b\ufeff]", ""),
    (r"(?s)\A(\s*)```(?:markdown|md) *(\n.*\n)```\s*\Z", r"\1\2"),  # all of it in a fence
    (r"\A--- *\n\w+:.*\n(?:[^#\n].*\n)*?--- *\n", lambda front: "\n" * front[0].count("\n")),
    (r"(?m)^(#{1,2})(?=[^\W\d])", r"\1 "),
    (r"(?m)^-{3,} *(?=\n+## )", ""),  # A rule between steps would make a title of the line above.
    (r"\\\((.+?)\\\)", r"$\1$"),
    (r"(?ms)^\\\[((?:(?!\n\n).)+?)\\\] *$", r"$$\1$$"),
    (r"(?m)^( {0,3})[-–•] ?\[ *([xX]?) *\](?![(\[]) *", r"\1- [\2] "),
    (r"(?<=\]\()\?[^()\n\"]*(?=\))", lambda link: link[0].strip().replace(" ", "%20")),
]


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Every link is judged by `read_address`, which can say what is wrong with it."""
        return True


_markdown = (
    _Markdown("commonmark", {"html": False, "linkify": True})
    .enable(["table", "strikethrough", "linkify"])
    .use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
)
assert _markdown.linkify
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
_markdown.linkify.add("file:", {"validate": re.compile(r"^//\S*[^\s.,)]")})


def tokenise(text: str) -> list[Token]:
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    tokens = _markdown.parse(text)
    lines = text.split("\n")
    for token in tokens:
        # Markdown would join an explanation to the answer above it, and so show it too early.
        if token.type == "inline" and token.level > 1 and re.match(r"\[[ xX]?\] ", token.content):
            first = line_of(token)
            for number in range(first + 1, first + 1 + token.content.count("\n")):
                if not lines[number - 1][0].isspace():
                    raise LineError(number, "Leave an empty line between the answers and this.")
    return tokens


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _with_lines(tokens: Sequence[Token]) -> Iterator[tuple[int, Token, Token]]:
    """Every token, those inside paragraphs too, with its line and the token after it."""
    for block in tokens:
        line, inside = line_of(block), block.children or [block]
        for token, following in zip(inside, [*inside[1:], block], strict=True):
            yield line, token, following
            line += token.type.endswith("break") + token.content.count("\n")


class Passage:
    """Some tokens, with their equations drawn and their links judged."""

    def __init__(self, tokens: Sequence[Token], steps: int) -> None:
        self._tokens, self._steps = tokens, steps
        self.links: list[WrittenLink] = []
        self._anchors: list[Token] = []
        for line, token, following in _with_lines(tokens):
            try:
                self._read(line, token, following)
            except InputError as error:
                raise LineError(line, error) from error

    def _read(self, line: int, token: Token, following: Token) -> None:
        if token.type.startswith("math") or (token.type == "fence" and token.info == "math"):
            token.content = mathml(token.content.strip(), block=token.type != "math_inline")
            token.type = "html_inline"
        elif token.type == "link_open":
            self._read_link(line, token, following)
        elif token.type == "image":
            raise InputError("A lesson cannot hold an image. Link to it instead: leave out the !.")
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
        elif token.type == "text" and re.search(r"\] ?\((\?|https?:)", token.content):
            raise InputError("A link is broken. Write [its text](its address), with no spaces.")
        elif token.type == "text" and re.match(r"\[[ xX]?\] ", token.content):
            raise InputError(
                "A prediction is a list of its own in a step. Begin each answer with - [ ]."
            )

    def _read_link(self, line: int, token: Token, text: Token) -> None:
        target = read_address(str(token.attrs["href"]), line)
        if isinstance(target, int):
            if not 1 <= target <= self._steps:
                raise InputError(f"There is no step {target}. The lesson has {self._steps}.")
            token.attrs = {"href": f"?tour={target}", "data-turn": target}
        elif target:
            token.attrs = {"href": target.href, "data-state": ""}
            if token.info == "auto":  # An address by itself is too long to read.
                text.content = VIEWS.get(target.view, target.view)
            self.links.append(target)
            self._anchors.append(token)

    def take_opening(self) -> WrittenLink:
        """The first link, which from now on is the way back to the start of its step."""
        self._anchors.pop(0).attrs["data-state"] = "opening"
        return self.links.pop(0)

    def html(self) -> Markup:
        return Markup(_markdown.renderer.render(self._tokens, _markdown.options, {}).strip())
