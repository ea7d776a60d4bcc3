"""Markdown as Quarto, Obsidian, Marp and GitHub write it: markdown-it, its plugins and ours."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from ffn_widget.lesson.tour.markdown import boxes, equations, notes, slides, tree
from ffn_widget.lesson.tour.report import Report


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Every link is judged by `read_address`, which can say what is wrong with it."""
        return True


# Past its own limit markdown-it skips text in silence, so ours must come first.
_options = {"html": False, "linkify": True, "maxNesting": tree.MAX_DEPTH + 4}
_markdown = _Markdown("commonmark", _options).enable(["table", "strikethrough", "linkify"])
_markdown.use(footnote_plugin, move_to_end=False).use(myst_role_plugin)
for _rules in (notes, equations, boxes, slides):
    _markdown.use(_rules.plugin)
assert _markdown.linkify
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
_markdown.linkify.add("file:", {"validate": re.compile(r"^//\S*[^\s.,)]")})


def read_tree(text: str, report: Report) -> list[Token]:
    """The file's blocks, with all that is private still among them."""
    env = {"report": report}
    return tree.nested(_markdown.parse(text, env), env)


def render(nodes: list[Token]) -> Markup:
    return Markup(_markdown.renderer.render(tree.flat(nodes), _markdown.options, {}).strip())
