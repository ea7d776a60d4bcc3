"""What is not for readers: `<!-- … -->`, `%% … %%`, hidden HTML, and Quarto's shortcodes."""

import re
from itertools import islice

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from ffn_widget.lesson.tour.markdown.attributes import read_attributes
from ffn_widget.lesson.tour.markdown.privacy import why_private
from ffn_widget.lesson.tour.markdown.tree import INTERRUPTS, closes_in_paragraph, text_of

_MAX_TAGS = 200  # within a hidden element, and of its own kind
_CLOSERS = {"<!--": "-->", "%%": "%%", "{{<": ">}}"}
# Any other tag must be followed by an attribute, since “x<y in a hidden unit, but z>0” is text.
_OPENER = re.compile(
    r"<!--|%%|\{\{<"
    r"|<(aside|div|span|style|script|template|[a-z]\w*(?= +(?:hidden *>|[\w-]+=)))\b([^<>]*)>",
    re.IGNORECASE,
)
# R's remainder, as in 7 %% 2, and IPython's magics.
_PERCENTS_AS_TEXT = re.compile(
    r"(?:(?<=[\d)])|(?<=[\d)] )|(?<=\b\w)|(?<=\b\w ))%% ?(?:[\d(]|[b-zB-HJ-Z]\b)"
    r"|(?<![^\s(“\"])%%(?:time|timeit|capture|prun|bash|sh|html|latex|writefile|sql|cython)\b"
)
_AT_AN_EDGE = re.compile(r"(?m)(?:^|(?<=[.?!:。])|(?<=[.?!:] ))%%|%% *$")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "note", _on_its_own_lines, INTERRUPTS)
    markdown.inline.ruler.before("autolink", "note", _in_a_paragraph)


def _end_of_note(text: str, start: int, limit: int) -> int | None:
    """Where the note that begins here ends: -1 if it never does, and None if it is no note."""
    if not (opener := _OPENER.match(text, start, limit)):
        return None
    if opener[1]:
        return _end_of_element(opener, limit)
    closer = _CLOSERS[opener[0]]
    closed = text.find(closer, opener.end(), limit)
    if all(at < 0 or _PERCENTS_AS_TEXT.match(text, at) for at in (start, closed)):
        return None
    return closed if closed < 0 else closed + len(closer)


def _end_of_element(opener: re.Match[str], limit: int) -> int | None:
    text, start, depth = opener.string, opener.start(), 0
    # A sentence may speak of a <style> or a <script>.
    is_code = opener[1].lower() in ("style", "script", "template")
    if not (
        text[start - 1 : start] in "\n" if is_code else why_private(read_attributes(opener[2]))
    ):
        return None
    tags = re.compile(rf"<(/?){opener[1]}\b[^<>]*>", re.I).finditer(text, start, limit)
    for tag in islice(tags, _MAX_TAGS):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.end()
    return -1


def _on_its_own_lines(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    text, start = text_of(state, first), state.bMarks[first] + state.tShift[first]
    if not text or _PERCENTS_AS_TEXT.match(text):
        return False
    if silent and text.startswith("%%") and closes_in_paragraph(state, first, "%%"):
        return False
    closed = _end_of_note(state.src, start, state.eMarks[end - 1])
    if closed is None or closed < 0:
        return False
    last, after = first + state.src.count("\n", start, closed), state.skipSpaces(closed)
    goes_on = after < state.eMarks[last]
    if goes_on and last == first:
        return False  # It begins a paragraph.
    if not silent:
        note = state.push("note", "", 0)
        note.content, note.map, state.line = text, [first, last + 1], last + 1
        if goes_on:  # What follows the note is read as a line by itself.
            state.bMarks[last], state.tShift[last], state.sCount[last] = after, 0, state.blkIndent
            state.line = last
    return True


def _in_a_paragraph(state: StateInline, silent: bool) -> bool:
    text, start = state.src, state.pos
    end = _end_of_note(text, start, state.posMax)
    if end is None or (end < 0 and text[start] == "%" and not _AT_AN_EDGE.match(text, start)):
        return False  # A lone %% in the middle of a sentence is part of it.
    state.pos = state.posMax if end < 0 else end
    if not silent:
        state.push("open_note" if end < 0 else "note", "", 0).content = text[start : state.pos]
    return True


def without_notes(text: str) -> str:
    """For equations and indented code, which markdown-it does not look into."""
    kept, done = [], 0
    for opener in _OPENER.finditer(text):
        start = opener.start()
        if start >= done and (end := _end_of_note(text, start, len(text))):
            kept.append(text[done:start])
            done = end if end > 0 else start if opener[0] == "%%" else len(text)
    return "".join(kept) + text[done:]
