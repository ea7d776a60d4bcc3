"""Takes out of a file's tree all that is not for learners. No later stage sees any of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it.token import Token

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour.markdown import boxes
from ffn_widget.lesson.tour.markdown.attributes import read_attributes
from ffn_widget.lesson.tour.markdown.notes import without_notes
from ffn_widget.lesson.tour.markdown.privacy import FORMATS, why_private
from ffn_widget.lesson.tour.markdown.spelling import FRONT_MATTER
from ffn_widget.lesson.tour.markdown.tree import descendants, inside, line_of
from ffn_widget.lesson.tour.report import Report

_CELL_OPTION = re.compile(r"(?m)^ *(?:#|//|%%|--) ?\|(?: *([\w.-]+) *[:=] *([^\s,]*))?.*\n")
_HIDES_CODE = re.compile(r"\b(echo|include)[\"']? *[:=] *[\"']?(?:f|false|no)\b")
_LOOSE_ATTRIBUTE = re.compile(
    r"(\{|:::)[^{}\n]{0,200}?((?<!\w)\.(hidden|notes)\b|content-(hidden|visible)|visibility *=)"
    r"|::: *(hidden|notes)\b"
)
_MYST = re.compile(
    r"\{(code(-\w+)?|admonition|note|tip|hint|warning|important|caution|seealso|figure|image"
    r"|include|only|dropdown|margin|(exercise|solution)(-\w+)?|\w+:\w+|[\w-]+(?=\} +\w))\}"
)
_OTHER_DIALECT = re.compile(r"(?m)^(\([\w:-]+\)=|\?\?\?|\+\+\+( \{.*)?) *$")


class Filter:
    """Quarto's options come from the front matter, and from the project around `folder`."""

    def __init__(self, text: str, folder: Path | None, report: Report) -> None:
        front_matter = found[1] if (found := FRONT_MATTER.match(text)) else ""
        folders = [folder.resolve(), *folder.resolve().parents] if folder else []
        files = [each / name for each in folders for name in ("_quarto.yml", "_metadata.yml")]
        project = [file.read_text("utf-8", "replace") for file in files if file.is_file()]
        options = "\n".join([front_matter, *project, *re.findall(r"opts_chunk\$set[^`]*", text)])
        self._formats = [f for f in FORMATS if re.search(rf"\b{f}(:|,|\]|$)", options, re.M)]
        self._is_deck = "revealjs" in self._formats or "marp:" in front_matter
        self._cell_options = dict.fromkeys(_HIDES_CODE.findall(options.lower()), "false")
        if "revealjs" in self._formats and not re.search(r"echo: *(true|fenced)", options):
            self._cell_options["echo"] = "false"  # This is the default of Quarto's slides.
        self._report = report
        self.definitions: list[Token] = []  # Quarto's users keep LaTeX macros in a hidden block.

    def public(self, nodes: list[Token]) -> list[Token]:
        kept, hidden_heading = [], ""
        for node in self._unwrapped(nodes):
            is_heading = node.type == "heading_open"
            if node.type == "hr" and (hidden_heading or self._is_deck):
                fate = "is left out too" if hidden_heading else "stays in the step above"
                advice = "To make it a step of its own, give it a ## title."
                self._report.warn(line_of(node), f"What follows this rule {fate}. {advice}")
            if hidden_heading and not (is_heading and node.tag <= hidden_heading):
                continue
            what = self._why_left_out(node)
            hidden_heading = node.tag if what and is_heading else ""
            if what:
                self._report.warn(line_of(node), f"{what} is left out.")
                if node.attrs in ({"class": "hidden"}, {"class": "content-hidden"}):
                    self.definitions += descendants([node])
                continue
            node.children = node.children and self.public(node.children)
            if node.type in ("box_open", "blockquote_open"):
                boxes.arrange(node)
            if node.type != "code_block" or node.content.strip():
                kept.append(node)
        return kept

    def _unwrapped(self, nodes: list[Token]) -> Iterator[Token]:
        for node in nodes:
            if node.info or node.type in ("inline", "myst_role"):
                _refuse_other_dialects(node)
            if boxes.is_wrapper(node) and not self._why_left_out(node):
                yield from self._unwrapped(inside(node))
            else:
                yield node

    def _why_left_out(self, node: Token) -> str:
        line = line_of(node)
        if node.type == "note":
            is_shortcode = node.content.startswith("{{<")
            return "A shortcode, whose content you can paste in," if is_shortcode else "A note"
        if node.type == "open_note":  # To guess where it ends might show it to the class.
            self._report.refuse(
                line,
                "This note needs its closing -->, %% or end tag. A note of several paragraphs must "
                "begin its line. To show the marks themselves, put them in `backticks`.",
            )
        elif node.type == "fence":
            is_cell = re.match(r"\{+ *(?!math\b)\w", node.info)
            options = dict(_CELL_OPTION.findall(node.content))
            node.attrs = dict(self._cell_options) if is_cell else {}
            node.attrs |= read_attributes(node.info.partition("{")[2]) | options
            if is_cell:
                node.content = _CELL_OPTION.sub("", node.content)
                self._report.warn(line, "This cell is not run, so its output is left out.")
        elif node.tag == "math" or node.type == "code_block":
            typed, node.content = node.content, without_notes(node.content)
            if node.content != typed:
                self._report.warn(line, "A note or shortcode is left out.")
        is_prose = node.type in ("text", "code_block") or node.tag == "math"
        if is_prose and _LOOSE_ATTRIBUTE.search(node.content):
            self._report.refuse(
                line,
                "It is not clear what these braces hide. Put them at the end of a heading, "
                "after the ::: that opens a block, or straight after [some text].",
            )
        return why_private(node.attrs, self._formats or FORMATS) if node.attrs else ""


def _refuse_other_dialects(node: Token) -> None:
    """We cannot tell what another dialect hides, so nothing more is said of such a file."""
    mark = _OTHER_DIALECT.search(node.content) if node.type == "inline" else _MYST.match(node.info)
    if mark or node.type == "myst_role":
        line = line_of(node) + (mark.string.count("\n", 0, mark.start()) if mark else 0)
        raise InputError(
            f"Line {line}: This is MyST or another dialect of Markdown, which a lesson cannot be "
            "written in. Keep your own tool, and put the <ffn-widget> element in its pages: "
            "“ffn-widget export ffn/” writes it, and docs/embedding.md has the recipes."
        )
