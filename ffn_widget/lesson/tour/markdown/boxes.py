"""Quarto's `:::` blocks, and callouts.

The plugin for containers ends a block at the first `:::` inside it, and so would show the rest of
a speaker's note. Pandoc nests blocks by whether they have a name.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from ffn_widget.lesson.tour.markdown import tree
from ffn_widget.lesson.tour.markdown.attributes import read_attributes

_CALLOUT = re.compile(r"(?<!\S)(?:callout-(\w+)|(callout|note|tip|warning|important|caution)\b)")
_THEOREM = re.compile("(thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg)-")
_WITHIN_A_STEP = re.compile(r"\b(proof|solution|remark|panel-tabset|columns?|layout)\b")
_ALERT = re.compile(r"\[!([\w-]+)\]([+-]?) *(.*)")


def plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "colons", _colons, tree.INTERRUPTS)
    markdown.block.ruler.before("table", "alert", _alert)


def _colons(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    text = tree.text_of(state, line)
    if text.startswith(":::") and not silent:
        info = text.strip(": \t")
        token = state.push("box_open" if info else "box_close", "blockquote", 0)
        token.info, token.attrs, token.map = info, read_attributes(info), [line, line + 1]
        if title := token.attrs.get("title") or token.attrs.get("name"):
            tree.push_heading(state, 3, str(title), line)
        state.line = line + 1
    return text.startswith(":::")


def _alert(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The first line of a quote such as `> [!tip]- Title`. The minus folds it."""
    is_first = state.tokens and state.tokens[-1].type == "blockquote_open"
    if not (is_first and (alert := _ALERT.match(tree.text_of(state, line)))):
        return False
    state.tokens[-1].attrs = {"class": "callout", "collapse": "true" if alert[2] == "-" else ""}
    tree.push_heading(state, 3, alert[3] or alert[1].capitalize(), line)
    state.line = line + 1
    return True


def is_wrapper(node: Token) -> bool:
    """Whether it is a block that only styles its content, which may then begin steps."""
    if node.type != "box_open" or _THEOREM.match(str(node.attrs.get("id"))):
        return False
    words = " ".join([str(node.attrs.get("class")), *node.attrs])
    return not (_CALLOUT.search(words) or _WITHIN_A_STEP.search(words))


def arrange(box: Token) -> None:
    """A callout becomes a quote under its title, or is folded. Other blocks show their content."""
    content, classes = tree.inside(box), str(box.attrs.get("class"))
    box.nesting = 1
    if callout := _CALLOUT.search(classes):
        if not content or content[0].type != "heading_open":
            kind = (callout[1] or callout[2]).replace("callout", "note").capitalize()
            content.insert(0, tree.element("h3", text=kind))
        if box.attrs.get("collapse") == "true":
            box.tag, content[0] = "details", tree.element("summary", *tree.inside(content[0]))
    elif box.type == "box_open":
        box.hidden = True  # This hides only its own tags.
        if "columns" in classes or any(name.startswith("layout") for name in box.attrs):
            # What follows the answers waits for a prediction, but the other columns must not.
            content.sort(key=lambda column: any(map(tree.is_answers, tree.descendants([column]))))
