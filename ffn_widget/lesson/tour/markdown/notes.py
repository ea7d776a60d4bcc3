"""The author's notes, `<!-- … -->` and `%% … %%`. They reach no page."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from ffn_widget.lesson.tour.markdown.lines import (
    INTERRUPTS,
    closes_in_paragraph,
    text_of,
    with_lines,
)
from ffn_widget.lesson.tour.steps import LineError

_CLOSERS = {"<!--": "-->", "%%": "%%"}
_OPENER = re.compile("|".join(_CLOSERS))


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "note", _on_its_own_lines, INTERRUPTS)
    markdown.inline.ruler.before("autolink", "note", _in_a_paragraph)
    markdown.core.ruler.after("inline", "open_notes", _refuse_open_notes)
    markdown.add_render_rule("note", lambda *_: "")


def _on_its_own_lines(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    opener = _OPENER.match(text_of(state, first))
    if not opener or (silent and opener[0] == "%%" and closes_in_paragraph(state, first, "%%")):
        return False
    closer = _CLOSERS[opener[0]]
    start = state.bMarks[first] + state.tShift[first] + opener.end()
    closed = state.src.find(closer, start, state.eMarks[end - 1])
    if closed < 0:
        return False
    last = first + state.src.count("\n", start, closed)
    after = state.skipSpaces(closed + len(closer))
    goes_on = after < state.eMarks[last]
    if goes_on and last == first:
        return False  # It begins a paragraph.
    if not silent:
        state.line = last + 1
        if goes_on:  # What follows the note is read as a line by itself.
            state.bMarks[last], state.tShift[last], state.sCount[last] = after, 0, state.blkIndent
            state.line = last
    return True


def _in_a_paragraph(state: StateInline, silent: bool) -> bool:
    opener = _OPENER.match(state.src, state.pos)
    if not opener:
        return False
    closer = _CLOSERS[opener[0]]
    closed = state.src.find(closer, opener.end(), state.posMax)
    end = state.posMax if closed < 0 else closed + len(closer)
    if not silent:
        token = state.push("open_note" if closed < 0 else "note", "", 0)
        token.markup, token.meta = opener[0], {"breaks": state.src.count("\n", state.pos, end)}
    state.pos = end
    return True


def _refuse_open_notes(state: StateCore) -> None:
    """To guess where such a note ends might show it to the class."""
    for line, token, _ in with_lines(state.tokens):
        if token.type == "open_note":
            raise LineError(
                line,
                f"This note needs its {_CLOSERS[token.markup]}. A note of several paragraphs "
                f"must begin its line. For the marks themselves, write \\{token.markup}.",
            )
