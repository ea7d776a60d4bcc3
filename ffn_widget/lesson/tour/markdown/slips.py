"""What people type, or word processors write, where Markdown is stricter."""

import re
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from ffn_widget.lesson.tour.markdown.lines import INTERRUPTS, line_of, push_heading, text_of
from ffn_widget.lesson.tour.steps import LineError

BOX = re.compile(r"\[ *([xX]?) *\](?![(\[]) *")  # with which an answer begins

_CRAMPED_HEADING = re.compile(r"(##?)([^\W\d].*)")
_ODD_BULLET = re.compile(rf"(?:-|[–•][ \t]*)(?={BOX.pattern})")
_WITH_SPACES = re.compile(r"(\?[^()\n\"]*|[^()\n\"<]+\.(?i:png|jpe?g|gif|webp|svg))(?=\))")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("heading", "cramped_heading", _cramped_heading, INTERRUPTS)
    markdown.block.ruler.before("list", "odd_bullet", _odd_bullet, INTERRUPTS)
    markdown.core.ruler.after("block", "answers", _join_answers)
    ours: Any = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": _address_with_spaces})
    markdown.helpers = ours


def _cramped_heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`##Title`. But `#word` is a title only at the very top: elsewhere it is a tag."""
    found = _CRAMPED_HEADING.match(text_of(state, line))
    if not found or (found[1] == "#" and (silent or state.tokens or "#" in found[2])):
        return False
    if not silent:
        push_heading(state, len(found[1]), found[2], line)
        state.line = line + 1
    return True


def _odd_bullet(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An answer such as `-[x]` or `• [ ]`, as a list of one."""
    bullet = _ODD_BULLET.match(text_of(state, line))
    if bullet and not silent:
        state.push("bullet_list_open", "ul", 1).map = [line, line + 1]
        state.push("list_item_open", "li", 1).map = [line, line + 1]
        start, indent = state.bMarks[line], state.tShift[line]
        state.bMarks[line], state.tShift[line] = start + indent + bullet.end(), 0
        paragraph(state, line, end, silent)
        state.bMarks[line], state.tShift[line] = start, indent
        state.push("list_item_close", "li", -1)
        state.push("bullet_list_close", "ul", -1)
    return bool(bullet)


def _join_answers(state: StateCore) -> None:
    """Answers are one list, also where a note or another kind of bullet has parted them."""
    lines = state.src.split("\n")
    kept: list[Token] = []
    for place, token in enumerate(state.tokens):
        if token.type == "inline" and token.level > 1 and BOX.match(token.content):
            # Markdown would join an explanation to the answer above it, and so show it too early.
            for number in range(line_of(token), line_of(token) + token.content.count("\n")):
                if not lines[number][:1].isspace():
                    raise LineError(number + 1, "Leave an empty line between the answers and this.")
        follows = len(kept) > 4 and kept[-1].type == "bullet_list_close"
        if follows and token.type == "bullet_list_open":
            around = [kept[-4], *state.tokens[place + 3 : place + 4]]
            if all(BOX.match(each.content) for each in around):
                kept.pop()
                continue
        kept.append(token)
    state.tokens[:] = kept


def _address_with_spaces(source: str, start: int, end: int) -> Any:
    """A sentence in a link, or an image's name."""
    result = helpers.parseLinkDestination(source, start, end)
    if found := _WITH_SPACES.match(source, start, end):
        result.ok, result.pos, result.str = True, found.end(), unescapeAll(found[0].strip())
    return result
