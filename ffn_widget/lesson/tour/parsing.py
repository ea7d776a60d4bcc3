"""From Markdown to steps. `##` begins one, and a task list is its prediction."""

import re
from collections.abc import Sequence
from dataclasses import replace

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour.images import Images
from ffn_widget.lesson.tour.markdown import tokenise
from ffn_widget.lesson.tour.markdown.lines import line_of
from ffn_widget.lesson.tour.markdown.slips import BOX
from ffn_widget.lesson.tour.prose import Document, Passage
from ffn_widget.lesson.tour.steps import LineError, Step, Tour, WrittenLink
from ffn_widget.views import DEFAULT_VIEW

MAX_STEPS = 100
MAX_OPTIONS = 8
MAX_LINKS = 20  # in one step

Blocks = Sequence[SyntaxTreeNode]


def parse(text: str, images: Images) -> Tour:
    before: list[SyntaxTreeNode] = []
    sections: list[list[SyntaxTreeNode]] = []
    for block in SyntaxTreeNode(tokenise(text)).children:
        if block.tag == "h2":
            sections.append([])
        (sections[-1] if sections else before).append(block)
    if not sections:
        raise InputError("There is no step. Begin each with a line such as “## Two layers”.")
    if len(sections) > MAX_STEPS:
        raise LineError(_line(sections[MAX_STEPS][0]), f"A lesson has at most {MAX_STEPS} steps.")

    document = Document(len(sections), images)
    # Front matter's title comes first, and a heading may repeat it.
    headings = [block for block in before if block.tag == "h1"]
    titles = [h for h in headings if h.children[0].content == headings[0].children[0].content]
    introduction = Passage(_tokens([block for block in before if block not in titles]), document)
    for link in introduction.links:
        if not link.view:
            raise LineError(link.line, "A link above the first step must name its view.")
    title = _phrase(titles[0], document) if titles else Markup()
    steps = [_step(section, document) for section in sections]
    first = next((place for place, step in enumerate(steps) if step.has_stage), None)
    if first is not None and not steps[first].opening.view:
        opening = replace(steps[first].opening, view=DEFAULT_VIEW)
        steps[first] = replace(steps[first], opening=opening)
    return Tour(title, introduction.html(), tuple(steps), tuple(introduction.links))


def _step(section: Blocks, document: Document) -> Step:
    heading, *blocks = section
    title = _phrase(heading, document)
    if not title:
        raise LineError(_line(heading), "This step needs a title after its ##.")
    lists = [
        block for block in blocks if block.tag in ("ul", "ol") and any(map(_box, block.children))
    ]
    if len(lists) > 1:
        raise LineError(_line(lists[1]), "A step has one prediction. Begin another step with ##.")
    place = blocks.index(lists[0]) if lists else len(blocks)
    text = Passage(_tokens(blocks[:place]), document)
    options, right = _prediction(lists[0], document) if lists else ((), 0)
    outcome = Passage(_tokens(blocks[place + 1 :]), document)

    has_stage = not re.search(r"\.no-stage(?![\w-])", heading.info)
    if not has_stage and (stray := [*text.links, *outcome.links]):
        raise LineError(stray[0].line, "This link needs a stage. Take {.no-stage} off its step.")
    if text.links:
        opening = text.take_opening()
    elif outcome.links and outcome.links[0].view:
        opening = outcome.take_opening()
    else:  # It stays where the step before it ended. A change after the prediction is its answer.
        opening = WrittenLink(line=_line(heading))
    links = (*text.links, *outcome.links)
    if len(links) >= MAX_LINKS:
        raise LineError(links[MAX_LINKS - 1].line, f"A step has at most {MAX_LINKS} links.")
    return Step(title, text.html(), options, right, outcome.html(), opening, links, has_stage)


def _prediction(items: SyntaxTreeNode, document: Document) -> tuple[tuple[Markup, ...], int]:
    options, ticked = [], []
    for place, item in enumerate(items.children):
        box = _box(item)
        if not box:
            raise LineError(
                _line(item), "Begin each answer with - [ ], or the right one with - [x]."
            )
        paragraph, *others = item.children
        if others:
            raise LineError(
                _line(others[0]), "An answer is one line. Explain it after the list, not indented."
            )
        first = paragraph.children[0].children[0].to_tokens()[0]
        first.content = BOX.sub("", first.content, count=1)
        options.append(_phrase(paragraph, document))
        if not options[-1]:
            raise LineError(_line(item), "This answer has no text.")
        ticked += [place] if box[1] else []
    if not 2 <= len(options) <= MAX_OPTIONS:
        raise LineError(
            _line(items), f"A prediction has from 2 to {MAX_OPTIONS} answers, not {len(options)}."
        )
    if len(ticked) != 1:
        marked = f"{len(ticked)} right answers" if ticked else "no right answer"
        raise LineError(_line(items), f"This list has {marked}. Mark exactly one with [x].")
    return tuple(options), ticked[0]


def _box(item: SyntaxTreeNode) -> re.Match[str] | None:
    """The [ ] or [x] with which a list's item begins."""
    if not item.children or item.children[0].type != "paragraph":
        return None
    return BOX.match(item.children[0].children[0].content)


def _phrase(block: SyntaxTreeNode, document: Document) -> Markup:
    """The inside of a heading or an answer."""
    passage = Passage(block.children[0].to_tokens(), document)
    if passage.links:
        raise LineError(_line(block), "Put this link in the step’s text, not in a title or answer.")
    return passage.html()


def _tokens(blocks: Blocks) -> list[Token]:
    return [token for block in blocks for token in block.to_tokens()]


def _line(block: SyntaxTreeNode) -> int:
    return line_of(block.to_tokens()[0])
