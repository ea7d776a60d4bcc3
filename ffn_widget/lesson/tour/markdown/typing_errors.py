"""What people type, or word processors write, where Markdown is stricter."""

import re
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from ffn_widget.lesson.tour.markdown.tree import INTERRUPTS, inside, plain, push_heading, text_of

BOX = re.compile(r"\[ *([xX]?) *\](?![(\[]) *")  # with which an answer begins

_CRAMPED_HEADING = re.compile(r"(##?)([^\W\d].*)")
_ODD_BULLET = re.compile(rf"(?:-|[–•][ \t]*)(?={BOX.pattern})")
_WITH_SPACES = re.compile(r"(\?[^()\n\"]*|[^()\n\"<]+\.(?i:png|jpe?g|gif|webp|svg))(?=\))")
_CJK = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("heading", "cramped_heading", _cramped_heading, INTERRUPTS)
    markdown.block.ruler.before("list", "odd_bullet", _odd_bullet, INTERRUPTS)
    markdown.inline.ruler.before("emphasis", "cjk_emphasis", _emphasis_without_spaces)
    ours: Any = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": _address_with_spaces})
    markdown.helpers = ours


def is_answers(node: Token) -> bool:
    """Whether it is a list with an item that begins with [ ] or [x]."""
    return node.tag in ("ul", "ol") and any(BOX.match(plain([item])) for item in inside(node))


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


def _emphasis_without_spaces(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**结论：**`, which Chinese and Japanese do not write."""
    start, count = state.pos, len(state.delimiters)
    if state.src[start] != "*" or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if _CJK.search(before + after):
        for delimiter in state.delimiters[count:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _address_with_spaces(source: str, start: int, end: int) -> Any:
    """A sentence in a link, or an image's name."""
    result = helpers.parseLinkDestination(source, start, end)
    if found := _WITH_SPACES.match(source, start, end):
        result.ok, result.pos, result.str = True, found.end(), unescapeAll(found[0].strip())
    return result
