"""Markdown as Quarto, Obsidian, Marp and GitHub write it: markdown-it, with a few more rules.

The parser gets the text as it was typed, so code stays as it is and every line keeps its number.
"""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ffn_widget.lesson.tour.markdown import callouts, equations, limits, notes, slides, slips
from ffn_widget.reading.text_files import as_typed


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Every link is judged by `read_address`, which can say what is wrong with it."""
        return True


_markdown = _Markdown("commonmark", {"html": False, "linkify": True})
_markdown.enable(["table", "strikethrough", "linkify"])
for _rules in (notes, equations, callouts, slides, slips, limits):
    _markdown.use(_rules.plugin)
assert _markdown.linkify
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
_markdown.linkify.add("file:", {"validate": re.compile(r"^//\S*[^\s.,)]")})


def tokenise(text: str) -> list[Token]:
    return _markdown.parse(as_typed(re.sub("[\u200b\ufeff]", "", text), "markdown", "md"))


def render(tokens: Sequence[Token]) -> Markup:
    return Markup(_markdown.renderer.render(tokens, _markdown.options, {}).strip())
