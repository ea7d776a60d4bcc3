"""A passage of a lesson as HTML, with its equations, images and links. Raw HTML stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from markdown_it.token import Token
from markupsafe import Markup

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour.addresses import read_address
from ffn_widget.lesson.tour.images import Images
from ffn_widget.lesson.tour.markdown import render
from ffn_widget.lesson.tour.markdown.lines import with_lines
from ffn_widget.lesson.tour.steps import LineError, WrittenLink
from ffn_widget.ui.equations import mathml
from ffn_widget.views import VIEWS


@dataclass(frozen=True)
class Document:
    """What a passage must know of the whole file."""

    steps: int
    images: Images


class Passage:
    """Some tokens, with their equations drawn and their links judged."""

    def __init__(self, tokens: Sequence[Token], document: Document) -> None:
        self._tokens, self._document = tokens, document
        self.links: list[WrittenLink] = []
        self._anchors: list[Token] = []
        for line, token, following in with_lines(tokens):
            try:
                self._read(line, token, following)
            except InputError as error:
                raise LineError(line, error) from error

    def _read(self, line: int, token: Token, following: Token) -> None:
        if token.tag == "math" or (token.type == "fence" and token.info.strip("{} ") == "math"):
            token.content = mathml(token.content.strip(), block=token.type != "math_inline")
            token.type = "html_inline"
        elif token.type == "link_open":
            self._read_link(line, token, following)
        elif token.type == "image":
            self._read_image(token)
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
        elif token.type == "text" and re.search(r"\] ?\((\?|https?:)", token.content):
            raise InputError("A link is broken. Write [its text](its address), with no spaces.")
        elif token.type == "text" and re.match(r"\[[ xX]?\] ", token.content):
            raise InputError(
                "A prediction is a list of its own in a step. Begin each answer with - [ ]."
            )

    def _read_image(self, token: Token) -> None:
        """As in Quarto, an image that has a `fig-alt` shows its text as a caption."""
        source = self._document.images.embedded(str(token.attrs["src"]))
        text = "".join(each.content for each in token.children or [])
        html = Markup('<img src="{}" alt="{}">').format(source, token.meta.get("alt", text))
        if text and "alt" in token.meta:
            caption = Passage([Token("inline", "", 0, children=token.children)], self._document)
            html += Markup("<small>{}</small>").format(caption.html())
        token.type, token.content = "html_inline", str(html)  # Markup would escape its neighbours.

    def _read_link(self, line: int, token: Token, text: Token) -> None:
        target, steps = read_address(str(token.attrs["href"]), line), self._document.steps
        if isinstance(target, int):
            if not 1 <= target <= steps:
                raise InputError(f"There is no step {target}. The lesson has {steps}.")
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
        return render(self._tokens)
