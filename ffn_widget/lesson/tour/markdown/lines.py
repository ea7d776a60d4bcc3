"""What the rules share: reading a line of the file, and naming it."""

from collections.abc import Iterator, Sequence

from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

# Such a block needs no empty line before it.
INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def text_of(state: StateBlock, line: int) -> str:
    """Without its indent, or the marks of a quote around it. A line of indented code has none."""
    start = state.bMarks[line] + state.tShift[line]
    return "" if state.is_code_block(line) else state.src[start : state.eMarks[line]]


def closes_in_paragraph(state: StateBlock, line: int, mark: str) -> bool:
    """Whether the `mark` that begins this line ends what the paragraph above it opened."""
    return state.src.count(mark, state.bMarks[state.line], state.bMarks[line]) % 2 == 1


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def with_lines(tokens: Sequence[Token]) -> Iterator[tuple[int, Token, Token]]:
    """Every token, those inside paragraphs too, with its line and the token after it."""
    for block in tokens:
        line, inside = line_of(block), block.children or [block]
        for token, following in zip(inside, [*inside[1:], block], strict=True):
            breaks = token.content.count("\n") + token.meta.get("breaks", 0)
            yield line, token, following
            line += token.type.endswith("break") + breaks


def push_heading(state: StateBlock, level: int, text: str, line: int) -> None:
    lines = [line, line + 1]
    opening = state.push("heading_open", f"h{level}", 1)
    inline = state.push("inline", "", 0)
    opening.map, opening.markup = lines, "#" * level
    inline.map, inline.content, inline.children = lines, text.strip(), []
    state.push("heading_close", f"h{level}", -1)
