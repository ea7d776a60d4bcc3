"""A file as a tree of tokens. An opening token holds its content, and each token knows its line."""

from collections.abc import Iterator

from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markdown_it.utils import EnvType

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour.markdown.spelling import BOX

MAX_LISTS = 20  # one inside the other
MAX_DEPTH = 2 * MAX_LISTS + 2  # A list and its item are two levels.
# Such a block needs no empty line before it.
INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def nested(tokens: list[Token], env: EnvType, line: int = 0) -> list[Token]:
    """markdown-it's own tree is slower, and cannot pair the `:::` lines."""
    report, root = env["report"], Token("root", "", 1, children=[])
    opened = [root]
    for token in [*tokens, Token("root_close", "", -1)]:
        line = token.map[0] if token.map else line
        token.map = token.map or [line, line + 1]
        if token.type == "box_close" and opened[-1].type != "box_open":
            report.refuse(line + 1, "This ::: closes nothing. Indent it as its opening is.")
        elif token.type.endswith("_close"):
            while (last := opened.pop()).type == "box_open" and token.type != "box_close":
                report.refuse(line_of(last), "This block needs a closing line of :::.")
        else:
            if token.type == "footnote_ref" and "label" not in token.meta:  # ^[written in place]
                token.children = env["footnotes"]["list"][token.meta["id"]]["tokens"]
            token.children = nested(token.children, env, line) if token.children else []
            inside(opened[-1]).append(token)
            opened += [token] if token.type.endswith("_open") else []
            line += token.type.endswith("break") + (not token.block and token.content.count("\n"))
        if len(opened) > MAX_DEPTH:
            limit = f"Lists, quotes and *emphasis* may be {MAX_LISTS} deep."
            raise InputError(f"Line {line + 1}: This is nested too deeply. {limit}")
    return inside(root)


def flat(nodes: list[Token]) -> list[Token]:
    """The tokens as markdown-it renders them."""
    tokens = []
    for node in nodes:
        if node.nesting:
            closing = Token("close", node.tag, -1, block=node.block, hidden=node.hidden)
            tokens += [node, *flat(inside(node)), closing]
        elif node.type == "inline":
            tokens.append(Token("inline", "", 0, children=flat(inside(node))))
        else:
            tokens.append(node)
    return tokens


def inside(node: Token) -> list[Token]:
    return [] if node.children is None else node.children


def descendants(nodes: list[Token]) -> Iterator[Token]:
    for node in nodes:
        yield node
        yield from descendants(node.children) if node.children else ()


def plain(nodes: list[Token]) -> str:
    return "".join(node.content for node in descendants(nodes) if node.type == "text")


def is_answers(node: Token) -> bool:
    """Whether it is a list with an item that begins with [ ] or [x]."""
    return node.tag in ("ul", "ol") and any(BOX.match(plain([item])) for item in inside(node))


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def element(tag: str, *children: Token, text: str = "") -> Token:
    return Token(f"{tag}_open", tag, 1, children=[*children, Token("text", "", 0, content=text)])


def text_of(state: StateBlock, line: int) -> str:
    """Without its indent, or the marks of a quote around it. A line of indented code has none."""
    start = state.bMarks[line] + state.tShift[line]
    return "" if state.is_code_block(line) else state.src[start : state.eMarks[line]]


def closes_in_paragraph(state: StateBlock, line: int, mark: str) -> bool:
    """Whether the `mark` that begins this line ends what the paragraph above it opened."""
    return state.src.count(mark, state.bMarks[state.line], state.bMarks[line]) % 2 == 1


def push_heading(state: StateBlock, level: int, text: str, line: int) -> None:
    opening = state.push("heading_open", f"h{level}", 1)
    inline = state.push("inline", "", 0)
    opening.map, opening.markup = [line, line + 1], "#" * level
    inline.content, inline.children = text.strip(), []
    state.push("heading_close", f"h{level}", -1)
