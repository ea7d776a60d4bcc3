"""Joins the script's ES modules into one, so that an export is one file and nobody needs Node.

It reads the forms that our modules use: `import { a, b } from "./file.js"` at the start of a line,
and `export` before a declaration. Each module keeps a scope of its own.
"""

import posixpath
import re
from collections.abc import Callable, Sequence

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?:/\*\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)
# Backticks and braces, and whatever may hold one that does not count.
_TOKEN = re.compile(
    r"""[`{}] | //.* | /\*[\s\S]*?\*/ | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | (?:[(,=:!&|?>]|\breturn) \s* /(?![/*]) (?:\\.|\[(?:\\.|[^]\\])*\]|[^/\\\n])+ /  # a pattern
    """,
    re.VERBOSE,
)
_TEMPLATE_TEXT = re.compile(r"(?:\\.|[^\\])*?(`|\$\{)", re.DOTALL)
_HIDDEN_NEWLINE = "\0"


def link(names: Sequence[str], read: Callable[[str], str]) -> str:
    """The named modules, each after those that it imports. The last keeps its exports."""
    linked: dict[str, str] = {}

    def add(name: str, importers: tuple[str, ...]) -> str:
        if name in importers:
            raise ValueError(f"{name} imports itself, through {importers[-1]}.")

        def imported(found: re.Match[str]) -> str:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
            return f"const {found[1].replace(' as ', ': ')} = {add(path, (*importers, name))};\n"

        variable = "$" + re.sub(r"\W", "_", name)
        if name not in linked:
            code = _IMPORT.sub(imported, _COMMENT.sub("", _hide_template_lines(read(name))))
            if name != names[-1]:
                exports = ", ".join(exported for _, exported in _EXPORT.findall(code))
                body = _EXPORT.sub(r"\1", code)
                if other := re.search(r"^(import|export)\b.*", body, re.MULTILINE):
                    raise ValueError(f"{name} has a form that cannot be linked: {other[0]}")
                code = f"const {variable} = (() => {{\n{body}return {{ {exports} }};\n}})();"
            linked[name] = code
        return variable

    for name in names:
        add(name, ())
    return "\n".join(linked.values()).replace(_HIDDEN_NEWLINE, "\n")


def as_expression(module: str) -> str:
    """A linked module for a classic script: an expression, whose value holds the exports."""
    module = _hide_template_lines(module)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(module))
    body = _EXPORT.sub(r"\1", module).replace(_HIDDEN_NEWLINE, "\n")
    return f'(() => {{\n"use strict";\n{body}\nreturn {{ {exports} }};\n}})()'


def _hide_template_lines(code: str) -> str:
    """A line within a template literal is text, even if it looks like a comment or an import."""
    pieces, opened, place = [], [], 0
    while token := _TOKEN.search(code, place):
        pieces.append(code[place : token.end()])
        place = token.end()
        if token[0] == "{":
            opened.append("{")
        is_text_next = token[0] == "`" or (token[0] == "}" and opened.pop() == "${")
        if is_text_next and (text := _TEMPLATE_TEXT.match(code, place)):
            pieces.append(text[0].replace("\n", _HIDDEN_NEWLINE))
            place = text.end()
            if text[1] == "${":
                opened.append("${")
    return "".join(pieces) + code[place:]
