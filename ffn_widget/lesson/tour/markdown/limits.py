"""What markdown-it would drop in silence, or could not hold, is refused with its line."""

from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore

from ffn_widget.lesson.tour.markdown.lines import line_of, with_lines
from ffn_widget.lesson.tour.steps import LineError

MAX_LISTS = 20  # one inside the other
_MAX_DEPTH = 2 * MAX_LISTS + 2  # A list and its item are two levels, and so are text and emphasis.
_TOO_DEEP = f"This is nested too deeply. Lists, quotes and *emphasis* may be {MAX_LISTS} deep."


def plugin(markdown: MarkdownIt) -> None:
    markdown.options["maxNesting"] = _MAX_DEPTH + 4  # where it would skip the rest of the file
    markdown.block.ruler.before("note", "deep_blocks", _refuse_deep_blocks)
    markdown.core.ruler.push("deep_text", _refuse_deep_text)
    markdown.core.ruler.push("wide_rows", _refuse_wide_rows)


def _refuse_deep_blocks(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.level >= _MAX_DEPTH:
        raise LineError(line + 1, _TOO_DEEP)
    return False


def _refuse_deep_text(state: StateCore) -> None:
    depth = 0
    for line, token, _ in with_lines(state.tokens):
        depth += token.nesting
        in_an_image = accumulate((each.nesting for each in token.children or []), initial=depth)
        if max(in_an_image) > _MAX_DEPTH + 2:
            raise LineError(line, _TOO_DEEP)


def _refuse_wide_rows(state: StateCore) -> None:
    lines, columns = state.src.split("\n"), 0
    for token in state.tokens:
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and columns:
            cells = escapedSplit(lines[line_of(token) - 1].lstrip("> \t").removeprefix("|"))
            if "".join(cells[columns:]).strip():
                raise LineError(
                    line_of(token), r"This row has more cells than its table. Write a bar as \|."
                )
