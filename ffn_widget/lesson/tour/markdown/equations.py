"""Equations. The stock plugin for dollars would read on, past `$$ {#label}`, into the next step."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin

from ffn_widget.lesson.tour.markdown.tree import INTERRUPTS, closes_in_paragraph, text_of
from ffn_widget.ui.equations import equation_at

_CLOSERS = {"$$": "$$", r"\[": r"\]"}
_LABEL = re.compile(r"(?: *\{#([^{}\s]*)[^{}]*\})?")


def plugin(markdown: MarkdownIt) -> None:
    markdown.use(amsmath_plugin)
    markdown.block.ruler.before("table", "math_block", _on_its_own_lines, INTERRUPTS)
    markdown.inline.ruler.before("escape", "math_inline", _in_a_paragraph)


def _on_its_own_lines(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    text = text_of(state, first)
    opener, lines = text[:2], [text[2:]]
    if opener not in _CLOSERS or (silent and closes_in_paragraph(state, first, "$$")):
        return False
    closer, last = _CLOSERS[opener], first
    while closer not in lines[-1]:
        last += 1
        if last == end or text_of(state, last).startswith(("## ", r"\[")):
            if not lines[0].strip():
                state.env["report"].refuse(first + 1, f"This equation needs its closing {closer}.")
            return False
        lines.append(state.src[state.bMarks[last] : state.eMarks[last]])
    latex, _, after = "\n".join(lines).partition(closer)
    if not (label := _LABEL.fullmatch(after.rstrip())):
        return False  # It is part of a paragraph.
    if not silent:
        token = state.push("math_block", "math", 0)
        token.content = latex + (f"\n\\label{{{label[1]}}}" if label[1] else "")
        token.map, state.line = [first, last + 1], last + 1
    return True


def _in_a_paragraph(state: StateInline, silent: bool) -> bool:
    found = equation_at(state.src, state.pos)
    if not found or found.end() > state.posMax:
        return False
    label = _LABEL.match(state.src, found.end(), state.posMax)
    assert label
    if not silent:
        token = state.push(
            "math_block" if found["display"] or found["environment"] else "math_inline", "math", 0
        )
        token.content = found[found.lastindex or 0] + (f"\\label{{{label[1]}}}" if label[1] else "")
    state.pos = label.end()
    return True
