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
_INLINE_TYPE = re.compile(r"/\*\* @type .*?\*/ ?")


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
            code = _IMPORT.sub(imported, _COMMENT.sub("", read(name)))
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
    return "\n".join(linked.values())


def as_expression(module: str) -> str:
    """A linked module for a classic script: an expression, whose value holds the exports."""
    exports = ", ".join(exported for _, exported in _EXPORT.findall(module))
    body = _INLINE_TYPE.sub("", _EXPORT.sub(r"\1", module))
    return f'(() => {{\n"use strict";\n{body}\nreturn {{ {exports} }};\n}})()'
