"""What slide tools and note tools add: front matter, attributes, rules between slides, embeds."""

import re

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from ffn_widget.lesson.tour.markdown.lines import push_heading

# Without a key at its start, it is two rules around a slide.
_FRONT_MATTER = re.compile(
    r"\s*--- *\n((?: *\n|#(?!# ).*\n)*[\"']?\w[\w .\"'-]*:(?:\s.*)?\n(?:.*\n)*?)(?:---+|\.\.\.) *$",
    re.MULTILINE,
)
_TITLE = re.compile(r"^title *:(.*(?:\n +\S.*)*)", re.MULTILINE | re.IGNORECASE)
_ATTRIBUTES = re.compile(
    r"""\{ *(?:(?:[#.][^\W\d][\w:.-]*+|[\w-]{2,}=(?:"[^"]*"|'[^']*'|[^\s{}"']++)|-) *)+\}"""
)
_TAKES_ATTRIBUTES = ("image", "link_close", "code_inline", "math_block")
_EMBED = re.compile(r"!\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "front_matter", _front_matter)
    markdown.inline.ruler.before("image", "embed", _embed)
    markdown.inline.ruler.push("attributes", _attributes)
    markdown.core.ruler.after("block", "between_slides", _between_slides)
    markdown.core.ruler.push("heading_attributes", _heading_attributes)


def _front_matter(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Its title becomes the file's first heading. The rest is for other tools to judge."""
    is_first = not state.tokens and not state.src[: state.bMarks[line]].strip()
    found = is_first and _FRONT_MATTER.match(state.src)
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
    state.line = found[0].count("\n") + 1
    return True


def _embed(state: StateInline, silent: bool) -> bool:
    """Obsidian's `![[plot.png|A plot]]`. A number after the bar is a width."""
    found = _EMBED.match(state.src, state.pos, state.posMax)
    if found and not silent:
        alt = re.sub(r"(^|\|)\d+(x\d+)?$", "", found[2] or "")
        token = state.push("image", "img", 0)
        token.attrs = {"src": state.md.normalizeLink(found[1].strip()), "alt": ""}
        token.meta = {"alt": alt}
    state.pos = found.end() if found else state.pos
    return bool(found)


def _attributes(state: StateInline, silent: bool) -> bool:
    """Such as `{#fig-loss width=60%}`. Of these, only an image's description is used."""
    found = _ATTRIBUTES.match(state.src, state.pos, state.posMax)
    follows = state.tokens and state.tokens[-1].type in _TAKES_ATTRIBUTES
    if not (found and follows and not state.pending.strip()):
        return False
    if not silent and (alt := re.search(r"""fig-alt=(["'])(.*?)\1""", found[0])):
        state.tokens[-1].meta["alt"] = alt[2]
    state.pos = found.end()
    return True


def _between_slides(state: StateCore) -> None:
    """A rule just above a step parts two slides, and does not make a title of the line above it.

    A pause, `. . .`, has nothing to show either.
    """
    tokens, dropped = state.tokens, set[int]()
    for place, token in enumerate(tokens):
        if token.content == ". . ." and tokens[place - 1].type == "paragraph_open":
            dropped |= {place - 1, place, place + 1}
        elif place and token.type == "heading_open" and token.markup == "##":
            before = tokens[place - 1]
            if before.type == "hr":
                dropped.add(place - 1)
            elif before.type == "heading_close" and before.markup == "-":
                for each, kind in ((tokens[place - 3], "open"), (before, "close")):
                    each.type, each.tag = f"paragraph_{kind}", "p"
    tokens[:] = [token for place, token in enumerate(tokens) if place not in dropped]


def _heading_attributes(state: StateCore) -> None:
    """They go from the heading's text to its `info`."""
    for heading, inline in zip(state.tokens, state.tokens[1:], strict=False):
        shown = [t for t in inline.children or [] if t.content.strip() or t.nesting]
        if heading.type == "heading_open" and shown and shown[-1].type == "text":
            text = shown[-1].content.rstrip()
            if found := _ATTRIBUTES.fullmatch(text, max(text.rfind("{"), 0)):
                heading.info, text = found[0], text[: found.start()].rstrip()
            shown[-1].content = text
