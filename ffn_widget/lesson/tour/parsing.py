"""From Markdown to steps. `##` begins one, and a task list is its prediction."""

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from markdown_it.token import Token
from markupsafe import Markup

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour.markdown import read_tree
from ffn_widget.lesson.tour.markdown.spelling import BOX, as_commonmark
from ffn_widget.lesson.tour.markdown.tree import descendants, inside, is_answers, line_of, plain
from ffn_widget.lesson.tour.prose import Document, Passage
from ffn_widget.lesson.tour.public import Filter
from ffn_widget.lesson.tour.report import Report, listed
from ffn_widget.lesson.tour.steps import Step, Tour, WrittenLink
from ffn_widget.views import DEFAULT_VIEW

MAX_STEPS = 100
MAX_OPTIONS = 8
MAX_LINKS = 20  # in one step

Blocks = list[Token]


def parse(text: str, path: Path | None) -> Tour:
    text, report = as_commonmark(text), Report()
    privacy = Filter(text, path and path.parent, report)
    introductions, sections = _sections(privacy.public(read_tree(text, report)))
    if not sections:
        advice = "There is no step. Begin each with a line such as “## Two layers”."
        raise InputError("\n".join([*listed("", report.mistakes), advice]))
    if len(sections) > MAX_STEPS:
        report.refuse(line_of(sections[MAX_STEPS][0]), f"A lesson has at most {MAX_STEPS} steps.")
    document = Document(text, path, introductions, sections, report)
    for node in privacy.definitions:
        document.define_macros(node)

    # Front matter's title comes first, and a heading may repeat it.
    headings = [block for block in introductions[0] if block.tag == "h1"]
    titles = {id(each) for each in headings if plain([each]) == plain(headings[:1])}
    title = _phrase(headings[0], document) if headings else Markup()
    introductions[0] = [block for block in introductions[0] if id(block) not in titles]
    steps: list[Step] = []
    asides: list[WrittenLink] = []
    for blocks, section in zip(introductions, sections, strict=True):
        introduction, step = Passage(blocks, document), _step(section, document)
        asides += introduction.links
        if not step.title:
            report.warn(line_of(section[0]), "This step has no title, so it takes the last one.")
            step = replace(step, title=steps[-1].title if steps else title or Markup("…"))
        if step.has_stage and not (step.opening.view or any(each.has_stage for each in steps)):
            step = replace(step, opening=replace(step.opening, view=DEFAULT_VIEW))
        steps.append(replace(step, introduction=introduction.html()))
    for link in (link for link in asides if not link.view):
        report.refuse(link.line, "A link above a step must name its view.")
    return Tour(title, tuple(steps), tuple(asides), report=report)


def _sections(blocks: Blocks) -> tuple[list[Blocks], list[Blocks]]:
    """What stands above each step, such as the `# Title` of a part, and each step's own blocks."""
    headed: list[Blocks] = []
    for block in blocks:
        if block.tag in ("h1", "h2") or not headed:
            headed.append([])
        headed[-1].append(block)
    introductions: list[Blocks] = [[]]
    sections: list[Blocks] = []
    for section in headed:
        if section[0].tag == "h2":
            sections.append(section)
            introductions.append([])
        elif sections and any(map(_needs_a_stage, descendants(section))):
            sections[-1] += introductions[-1] + section
            introductions[-1] = []
        else:
            introductions[-1] += section
    if sections and (ending := introductions[-1]):  # A last part has no step to introduce.
        ending[0].attrJoin("class", "no-stage")
        return [*introductions[:-1], []], [*sections, ending]
    return introductions[:-1], sections


def _needs_a_stage(node: Token) -> bool:
    return is_answers(node) or bool(re.search(r"^\?|[?&]view=", str(node.attrs.get("href"))))


def _step(section: Blocks, document: Document) -> Step:
    heading, *blocks = section
    has_stage = "no-stage" not in str(heading.attrs.get("class")).split()
    title = _phrase(heading, document)
    before, answers, after = _around_answers(blocks)
    text = Passage(before, document)
    options, right = _prediction(answers, document) if answers else ((), 0)
    outcome = Passage(after, document)
    if answers and not before and not re.search("[?？]", title):
        message = "No question stands above this list, yet it is shown as a prediction to make."
        document.report.warn(line_of(answers[0]), message)

    for link in [] if has_stage else [*text.links, *outcome.links]:
        document.report.refuse(link.line, "This link needs a stage. Take {.no-stage} off its step.")
    if text.links:
        opening = text.take_opening()
    elif outcome.links and outcome.links[0].view:
        opening = outcome.take_opening()
    else:  # It stays where the step before it ended. A change after the prediction is its answer.
        opening = WrittenLink(line=line_of(heading))
    links = (*text.links, *outcome.links)
    if len(links) >= MAX_LINKS:
        document.report.refuse(links[MAX_LINKS - 1].line, f"A step has at most {MAX_LINKS} links.")
    links = links[:MAX_LINKS]
    return Step(title, text.html(), options, right, outcome.html(), opening, links, has_stage)


def _around_answers(blocks: Blocks) -> tuple[Blocks, Blocks, Blocks]:
    """What comes before the answers, their items, and what follows. They may be in a callout."""
    for place, block in enumerate(blocks):
        if is_answers(block):  # A note, or another kind of bullet, parts them into several lists.
            lists = list(takewhile(is_answers, blocks[place:]))
            items = [item for each in lists for item in inside(each)]
            return blocks[:place], items, blocks[place + len(lists) :]
        if block.type in ("box_open", "blockquote_open"):
            block.children, items, after = _around_answers(inside(block))
            if items:
                block.meta["asks"] = True
                return blocks[: place + bool(block.children)], items, after + blocks[place + 1 :]
    return blocks, [], []


def _prediction(items: Blocks, document: Document) -> tuple[tuple[Markup, ...], int]:
    options, ticked, refuse = [], [], document.report.refuse
    for place, item in enumerate(items):
        first = next((node for node in descendants([item]) if node.type == "text"), item)
        if not (box := BOX.match(first.content.lstrip())):
            refuse(line_of(item), "Begin each answer with - [ ], or the right one with - [x].")
            continue
        paragraph, *others = inside(item)
        if others:
            refuse(line_of(others[0]), "An answer is one line. Explain it after the list.")
        # Markdown would join an explanation to the answer above it, and so show it too early.
        for line in range(*paragraph.map or [0])[1:]:
            if not re.match(r"(> ?)*+\s", document.lines[line]):
                refuse(line + 1, "Leave an empty line between the answers and this.")
        first.content = box.string[box.end() :]
        options.append(_phrase(paragraph, document))
        if not options[-1]:
            refuse(line_of(item), "This answer has no text.")
        ticked += [place] if box[1] else []
    line = line_of(items[0])
    if not 2 <= len(items) <= MAX_OPTIONS:
        refuse(line, f"A prediction has from 2 to {MAX_OPTIONS} answers, not {len(items)}.")
    if len(ticked) != 1:
        marked = f"{len(ticked)} right answers" if ticked else "no right answer"
        refuse(line, f"This list has {marked}. Mark exactly one with [x].")
    return tuple(options), min(ticked, default=0)


def _phrase(block: Token, document: Document) -> Markup:
    """The inside of a heading or an answer."""
    passage = Passage(inside(block), document, is_phrase=True)
    for link in passage.links:
        document.report.refuse(link.line, "Put this link in the text, not in a title or answer.")
    return passage.html()
