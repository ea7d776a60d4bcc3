"""A passage of a lesson as HTML, with its equations, images and links. Raw HTML stays text."""

import re
from contextlib import suppress
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.lesson.tour.addresses import read_address, view_anchors
from ffn_widget.lesson.tour.images import Images
from ffn_widget.lesson.tour.markdown import render
from ffn_widget.lesson.tour.markdown.attributes import BRACED
from ffn_widget.lesson.tour.markdown.notes import without_notes
from ffn_widget.lesson.tour.markdown.tree import descendants, element, inside, line_of, plain
from ffn_widget.lesson.tour.report import Report
from ffn_widget.lesson.tour.steps import WrittenLink
from ffn_widget.ui.equations import DEFINITION, Macros, mathml
from ffn_widget.views import VIEWS

_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}|(?<!\w)@(eq-[\w-]*\w)")
_MARP_KEYWORDS = re.compile(r"(?<!\S)(bg|(w|h|width|height|left|right):\S+|\d+%)(?!\S)")
_SHOWN_AS_TYPED = {
    "HTML is shown as plain text.": r"</?[a-zA-Z][a-zA-Z0-9-]*(\s[^<>]*)?/?>",
    "A cross-reference or wiki link is shown as typed.": r"(?<!\w)@\w|\[\[[^\[\]]+\]\]|\[\^",
    "A highlight is shown as typed.": r"(?<![\w=])==[^\s=][^=]*==(?![\w=])",
    "Attributes or LaTeX outside an equation are shown as typed.": rf"{BRACED}|\\[a-z]{{3}}",
}


class Document:
    """What a passage must know of the whole file."""

    def __init__(
        self,
        text: str,
        path: Path | None,
        introductions: list[list[Token]],
        sections: list[list[Token]],
        report: Report,
    ) -> None:
        self.lines, self.report, self.steps = text.split("\n"), report, len(sections)
        self.images = Images(path and path.parent, report.images)
        self.is_quarto = bool(path and path.suffix.lower() in (".qmd", ".rmd"))
        self.macros: Macros = {}
        self.step_of: dict[str, int] = {}  # by the name that a link's # can give
        steps = [list(descendants(a + b)) for a, b in zip(introductions, sections, strict=True)]
        for number, nodes in enumerate(steps, start=1):
            for node in (node for node in nodes if node.type == "heading_open"):
                name = re.sub(r"[^\w .-]", "", plain([node]).lower()).strip().replace(" ", "-")
                if name not in view_anchors():
                    self.step_of.setdefault(name, number)
            self.step_of |= {str(n.attrs["id"]): number for n in nodes if "id" in n.attrs}
        nodes = list(chain(*steps))
        self.footnotes = {n.meta["label"]: n for n in nodes if n.type == "footnote_reference_open"}
        latex = " ".join(node.content for node in nodes if node.tag == "math")
        is_referred_to = _REFERENCE.search(" ".join(node.content for node in nodes))
        labels = _LABEL.findall(latex) if is_referred_to else []
        self.numbers = {label: number for number, label in enumerate(labels, start=1)}

    def define_macros(self, node: Token) -> bool:
        """Learns the macros of a paragraph or an equation, and says if it holds nothing else."""
        if node.type != "text" and DEFINITION.search(node.content):
            with suppress(InputError):  # An equation that needs them will say what is missing.
                return not mathml(node.content, False, self.macros)
        return False


class Passage:
    """Some nodes, with their equations drawn, their links judged and their footnotes below."""

    def __init__(self, nodes: list[Token], document: Document, is_phrase: bool = False) -> None:
        self._document, self._report, self._is_phrase = document, document.report, is_phrase
        self.links: list[WrittenLink] = []
        self._anchors: list[Token] = []
        self._footnotes: list[Token] = []
        self._nodes = self._read(nodes)
        if self._footnotes:
            self._nodes.append(element("footer", element("ol", *self._footnotes)))

    def take_opening(self) -> WrittenLink:
        """The first link, which from now on is the way back to the start of its step."""
        self._anchors.pop(0).attrs["data-state"] = "opening"
        return self.links.pop(0)

    def html(self) -> Markup:
        return render(self._nodes)

    def _read(self, nodes: list[Token]) -> list[Token]:
        shown = []
        for node in nodes:
            try:
                shown += self._shown(node)
            except InputError as error:
                self._report.refuse(line_of(node), str(error))
        return shown

    def _shown(self, node: Token) -> list[Token]:
        document = self._document
        if node.type == "text":
            node.content = self._text(node.content, line_of(node))
        elif node.tag == "math" or (node.type == "fence" and node.info.strip("{} ") == "math"):
            return self._equation(node)
        elif node.type == "inline" and node.content[:1] == "\\" and document.define_macros(node):
            return []
        elif node.type == "link_open":
            return self._link(node)
        elif node.type == "image":
            return self._image(node)
        elif node.type == "footnote_ref":
            return self._footnote(node)
        elif node.type in ("footnote_reference_open", "open_note"):
            return []
        elif node.tag == "table":
            self._check_table(node)
        elif node.type == "heading_open":
            node.tag = "h3"
        elif node.type == "span_open":
            classes = str(node.attrs.get("class")).split()
            node.tag = "u" if "underline" in classes else "mark" if "mark" in classes else "span"
        if node.tag not in ("ol", "th", "td"):  # markdown-it itself made their attributes.
            node.attrs = {"open": ""} if node.tag == "details" and "asks" in node.meta else {}
        node.children = node.children and self._read(node.children)
        return [node]

    def _text(self, text: str, line: int) -> str:
        if re.search(r"\] ?\(<?(\?|https?:)", text):
            raise InputError("A link is broken. Write [its text](its address), with no spaces.")
        if re.match(r"\[[ xX]?\] ", text):
            raise InputError("A step has one prediction, as a list. Begin each answer with - [ ].")
        text = _REFERENCE.sub(lambda found: self._number(found, line), text)
        for message, pattern in _SHOWN_AS_TYPED.items():
            if re.search(pattern, text):
                self._report.warn(line, message)
        return text

    def _number(self, reference: re.Match[str], line: int) -> str:
        label = reference[1] or reference[2]
        if label not in self._document.numbers:
            self._report.warn(line, f"No equation has the label {quoted(label)}.")
        return f"({self._document.numbers.get(label, '?')})"

    def _equation(self, node: Token) -> list[Token]:
        latex, numbers = node.content.strip(), self._document.numbers
        if numbers:  # The converter would number the lines of each `align` from 1.
            latex = latex.replace("{align}", "{align*}")
            latex = _LABEL.sub(lambda label: rf"\qquad\tag{{{numbers.get(label[1])}}}", latex)
        latex = _REFERENCE.sub(lambda m: rf"\text{{{self._number(m, line_of(node))}}}", latex)
        html = mathml(latex, node.type != "math_inline", self._document.macros)
        return [Token("html_inline", "", 0, content=html)]

    def _footnote(self, reference: Token) -> list[Token]:
        """In a title or an answer, it stands in brackets."""
        note = self._document.footnotes.get(reference.meta.get("label"), reference)
        if self._is_phrase or not note.children:
            return [element("small", text=f" ({plain([note])})")] if note.children else []
        if "item" not in note.meta:
            item = note.meta["item"] = element("li")
            item.children = self._read(inside(note))
        self._footnotes.append(note.meta["item"].copy())
        return [element("sup", text=str(len(self._footnotes)))]

    def _image(self, image: Token) -> list[Token]:
        """Its text describes it. For Quarto, that text is also its caption."""
        address, text = str(image.attrs["src"]), plain([image])
        if _MARP_KEYWORDS.match(text):
            text = _MARP_KEYWORDS.sub("", text).strip()
        if re.match("(?i)https?://", address):
            self._report.warn(line_of(image), "An image on the web is shown as a link to it.")
            return [element("a", text=text or address).copy(attrs={"href": address})]
        source, alt = self._document.images.embedded(address), image.attrs.get("fig-alt", text)
        html = str(Markup('<img src="{}" alt="{}">').format(source, alt))
        shown = [Token("html_inline", "", 0, content=html)]
        if text and (self._document.is_quarto or image.attrs.keys() & {"id", "fig-alt"}):
            shown.append(element("small", *self._read(inside(image))))
        return shown

    def _link(self, link: Token) -> list[Token]:
        address, steps = str(link.attrs["href"]), self._document.steps
        step = address.startswith("#") and self._document.step_of.get(unquote(address).lstrip("#/"))
        target = step or read_address(address, line_of(link))
        link.children = inside(link) if link.info == "auto" else self._read(inside(link))
        if target is None:
            message = f"The link {quoted(address)} leads nowhere from here, so it is plain text."
            self._report.warn(line_of(link), message)
            return link.children
        if isinstance(target, str):
            link.attrs = {key: link.attrs[key] for key in ("href", "title") if key in link.attrs}
        elif isinstance(target, int):
            if not 1 <= target <= steps:
                raise InputError(f"There is no step {target}. The lesson has {steps}.")
            link.attrs = {"href": f"?tour={target}", "data-turn": target}
        else:
            link.attrs = {"href": target.href, "data-state": ""}
            if link.info == "auto":  # An address by itself is too long to read.
                link.children[0].content = VIEWS.get(target.view, target.view)
            self.links.append(target)
            self._anchors.append(link)
        return [link]

    def _check_table(self, table: Token) -> None:
        """markdown-it drops the cells for which the header has no column."""
        for row in (row for part in inside(table) for row in inside(part)):
            typed = without_notes(self._document.lines[line_of(row) - 1])
            cells = re.split(r"(?<!\\)\|", typed.lstrip("> \t").removeprefix("|"))
            if "".join(cells[len(inside(row)) :]).strip():
                advice = r"This row has more cells than its table. Write a bar as \|."
                self._report.refuse(line_of(row), advice)
