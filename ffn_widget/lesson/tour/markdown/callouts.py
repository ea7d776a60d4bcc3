"""Callouts become quotes. Of Quarto's other `:::` blocks the content stays, but for its notes."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from ffn_widget.lesson.tour.markdown.lines import INTERRUPTS, line_of, text_of
from ffn_widget.lesson.tour.steps import LineError

_CALLOUT = re.compile(r"(^|[.{])(callout|note\b|tip|warning|important|caution)")
_PRIVATE = re.compile(r"(^|\.)(notes|hidden|content-hidden)(?![\w-])")
_TITLE = re.compile(r"""\btitle=(["'])(.+?)\1""")
_ALERT = re.compile(r"\[!([\w-]+)\][+-]? *(.*)")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "colons", _colons, INTERRUPTS)
    markdown.core.ruler.after("block", "colon_blocks", _pair_colons)
    markdown.core.ruler.after("block", "alerts", _title_alerts)


def _colons(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Pandoc nests these by whether they have a name, which the stock plugin does not."""
    text = text_of(state, line)
    if text.startswith(":::") and not silent:
        token = state.push("colons", "", 0)
        token.info, token.map, state.line = text.strip(": \t"), [line, line + 1], line + 1
    return text.startswith(":::")


def _pair_colons(state: StateCore) -> None:
    kept: list[Token] = []
    opened: list[tuple[Token, int]] = []  # with its place among the kept
    for token in state.tokens:
        if token.type != "colons":
            kept.append(token)
        elif token.info:
            opened.append((token, len(kept)))
        elif opened and _is_around(kept[opened[-1][1] :]):
            opening, place = opened.pop()
            kept[place:] = _shown(opening, kept[place:])
        else:
            raise LineError(line_of(token), "This ::: closes nothing. Indent it as its opening is.")
    if opened:
        raise LineError(line_of(opened[-1][0]), "This block needs a closing line of :::.")
    state.tokens[:] = kept


def _is_around(tokens: list[Token]) -> bool:
    depth = 0
    return all((depth := depth + token.nesting) >= 0 for token in tokens) and depth == 0


def _shown(opening: Token, inside: list[Token]) -> list[Token]:
    if _PRIVATE.search(opening.info):
        return []
    if not _CALLOUT.search(opening.info):
        return inside
    if title := _TITLE.search(opening.info):
        inside[:0] = [
            Token("heading_open", "h3", 1, map=opening.map),
            Token("inline", "", 0, map=opening.map, content=title[2], children=[]),
            Token("heading_close", "h3", -1),
        ]
    start = Token("blockquote_open", "blockquote", 1, map=opening.map, block=True)
    return [start, *inside, Token("blockquote_close", "blockquote", -1)]


def _title_alerts(state: StateCore) -> None:
    """`> [!tip] Title` is headed by its title, or else by its kind."""
    for quote, inline in zip(state.tokens, state.tokens[2:], strict=False):
        if quote.type == "blockquote_open" and (alert := _ALERT.match(inline.content)):
            title = alert[2].strip().strip("*") or alert[1].capitalize()
            rest = inline.content[alert.end() :]
            inline.content = f"**{title}**  {rest}" if rest else f"**{title}**"
