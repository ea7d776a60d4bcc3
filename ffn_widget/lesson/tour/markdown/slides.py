"""What slide tools and note tools add: front matter, attributes, and more kinds of emphasis."""

import re
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.subscript import sub_plugin
from mdit_py_plugins.superscript import superscript_plugin

from ffn_widget.lesson.tour.markdown.attributes import BRACED, read_attributes, respelled
from ffn_widget.lesson.tour.markdown.spelling import FRONT_MATTER
from ffn_widget.lesson.tour.markdown.tree import push_heading

_TITLE = re.compile(r"^title *:(.*(?:\n +\S.*)*)", re.MULTILINE | re.IGNORECASE)
_AT_THE_END = re.compile(rf"(?<![\])])(?:{BRACED} *)+(?=(<!--.*-->|%%.*%%)?$)")
_CODE_OR_ATTRIBUTES = re.compile(rf"(`+).+?\1|(?<=[\])`]) ?({BRACED})")
_NO_SCRIPT = re.compile(r"([~^])(?!\[|[+−-]?[A-Za-z0-9]*[+−-]?\1)")
_CJK = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "front_matter", _front_matter)
    markdown.inline.ruler.before("emphasis", "cjk_emphasis", _emphasis_without_spaces)
    markdown.use(attrs_plugin, spans=True).use(sub_plugin).use(superscript_plugin)
    markdown.inline.ruler.after("emphasis", "no_script", _no_script)
    markdown.core.ruler.after("block", "attributes", _attributes)


def _front_matter(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Its title becomes the file's first heading. The rest is for other tools to judge."""
    is_first = not state.tokens and not state.src[: state.bMarks[line]].strip()
    found = is_first and FRONT_MATTER.match(state.src)
    if not found:
        return False
    if entry := _TITLE.search(state.src, *found.span(1)):
        try:
            title = yaml.load(f"title: {entry[1]}", yaml.BaseLoader)["title"]
        except (yaml.YAMLError, RecursionError):  # such as “Week 3: the FFN”, without quotes
            title = None
        title = title if isinstance(title, str) else entry[1]
        if title.strip():
            push_heading(state, 1, title, state.src.count("\n", 0, entry.start()))
    if _TITLE.sub("", found[1]).strip():
        state.env["report"].warn(line + 1, "Of the front matter, only the title is shown.")
    state.line = found[0].count("\n") + 1
    return True


def _no_script(state: StateInline, silent: bool) -> bool:
    """`H~2~O` has a subscript, but `x^2+y^2` and `~5ms/~6ms` are text."""
    if found := _NO_SCRIPT.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[1]
        state.pos += 1
    return bool(found)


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


def _attributes(state: StateCore) -> None:
    """A heading or a table's caption takes those at its end. The rest are left to the plugin."""
    tokens = state.tokens
    for place, (block, inline) in enumerate(pairwise(tokens)):
        text = inline.content
        neighbours = [each.tag for each in (tokens[place - 1], *tokens[place + 3 : place + 4])]
        caption = block.tag == "p" and "table" in neighbours and re.match("(?:Table)?: +", text)
        text = text[caption.end() :] if caption else text
        if (caption or block.type == "heading_open") and (found := _AT_THE_END.search(text)):
            block.attrs = read_attributes(found[0])
            text = text[: found.start()].rstrip() + text[found.end() :]
        if inline.type == "inline":
            inline.content = _CODE_OR_ATTRIBUTES.sub(
                lambda m: respelled(m[2]) if m[2] else m[0], text
            )
