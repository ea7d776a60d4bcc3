"""The lesson as a folder: a page, the element's script, and parts that both fetch when needed.

Each part is a script that hands its contents to element/parts.js. Only a script can be loaded from
another origin that sends no CORS headers, from `file://`, and in a sandbox.
"""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.common.resources import asset
from ffn_widget.common.saving import write_file
from ffn_widget.export.contents import bokeh_scripts, prepare
from ffn_widget.export.packing import content_name
from ffn_widget.export.runtime import Runtime
from ffn_widget.lesson.answers import Lesson
from ffn_widget.ui import linker, markup, page
from ffn_widget.ui.frame import compact

PAGE, SCRIPT, PARTS = "index.html", "ffn-widget.js", "ffn-parts"
_OUR_PART = re.compile(r"(ffn-python-)?[0-9a-f]{12}\.js")
_PAGE_PARTS = ("bokeh", "code", "contents", "pageBody")
# The lesson shows none of the tools' icons. Nor does it use the two empty boxes, for notices and
# dialogs, which BokehJS would lay over the host page.
_TOOL_ICON = re.compile(r'url\("data:image/[^"]*"\)')
_BOX_ON_PAGE = re.compile(r"document\.body\.append\(\w\)")
_SIGNATURE = "Written by ffn-widget export"
_HAND_OVER = "document.currentScript.contents = "


def export_site(
    lesson: Lesson,
    names: Sequence[str],
    start: Mapping[str, str],
    first: str,
    runtime: Runtime | None = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> dict[str, bytes]:
    """The site's files by their paths, with the two that name the others last."""
    contents = prepare(lesson, names, start, first, runtime, warn)
    files = {
        f"{PARTS}/{name}.js": f'{_HAND_OVER}"{base64.b64encode(data).decode()}";\n'.encode()
        for name, data in contents.blocks.items()
    }
    if runtime:
        files[f"{PARTS}/{runtime.name}"] = runtime.data

    def part(value: str, before: str = "") -> str:
        data = _encoded(f"{before}{_HAND_OVER}{value};\n")
        files[f"{PARTS}/{(name := content_name(data))}.js"] = data
        return name

    licences = f"/*\n{markup.render('licences/page.txt')}\n*/\n"
    manifest = {
        "parts": f"{PARTS}/",
        "bokeh": part(_private_bokeh(), before=licences),
        "code": part(linker.as_expression(page.script("element/site"))),
        "contents": part(
            compact(
                {**contents.boot, "stylesheet": re.sub(r"(?s)/\*.*?\*/", "", page.stylesheet())}
            )
        ),
        "pageBody": part(compact(contents.body)),
        "elementBody": part(compact(lesson.body(names, live=False))),
        "style": asset("page/element.css"),
        "messages": {
            "loading": _("Loading an interactive figure…"),
            "notPrinted": _("Wait a moment, and print again."),
            "notLoaded": _(
                "A part of the lesson could not be loaded. "
                "Check the connection, and reload the page."
            ),
            "tooOld": _(
                "This browser is too old for the lesson. It needs Chrome or Edge 111, "
                "Firefox 121 or Safari 16.4, or a later one."
            ),
        },
    }
    loader = linker.link(["element/element.js"], lambda name: asset(f"script/{name}"))
    start_up = f"{linker.as_expression(loader)}.define({compact(manifest)});"
    element = _encoded(f"/* {_SIGNATURE} */\n{start_up}\n")
    index = markup.render(
        "page/site.html",
        title=page.TITLE,
        signature=_SIGNATURE,
        script=f"{SCRIPT}?{content_name(element)}",  # A browser may have kept an earlier one.
        parts=[f"{PARTS}/{manifest[name]}.js" for name in _PAGE_PARTS],
    )
    return files | {SCRIPT: element, PAGE: index.encode()}


def _private_bokeh() -> str:
    """An expression whose value is BokehJS. A host's own copy needs the name `window.Bokeh`."""
    library = _BOX_ON_PAGE.sub("null", _TOOL_ICON.sub("none", bokeh_scripts()[0]))
    return f"(function () {{\n{library}\nreturn this.Bokeh;\n}}).call({{}})"


def _encoded(script: str) -> bytes:
    """Without the byte-order mark, a browser may read a script in the encoding of the host page."""
    return script.encode("utf-8-sig")


def check_folder(folder: Path) -> None:
    """A site may share its folder, but takes the place of nobody's home page."""
    if not folder.parent.is_dir() or (folder.exists() and not folder.is_dir()):
        raise InputError(f"Cannot write {folder}/: name a folder, in a folder that exists.")
    for file in (folder / PAGE, folder / SCRIPT):
        if file.exists() and _SIGNATURE.encode() not in file.read_bytes():
            raise InputError(
                f"{file} is not from an earlier export of a site, so it is not replaced. "
                f"Name another folder, such as {folder / 'ffn'}/."
            )


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """The earlier site's parts go last, so that it is whole until the new one is."""
    with ExitStack() as undoing:
        for each in (folder, folder / PARTS):
            if not each.exists():
                each.mkdir()
                undoing.callback(each.rmdir)
        for name, data in files.items():
            path = folder / name
            earlier = path.read_bytes() if path.exists() else None
            if earlier == data:
                continue
            write_file(path, data)
            if earlier is None:
                undoing.callback(path.unlink)
            else:
                undoing.callback(write_file, path, earlier)
        undoing.pop_all()
    for path in (folder / PARTS).iterdir():
        if _OUR_PART.fullmatch(path.name) and f"{PARTS}/{path.name}" not in files:
            with suppress(OSError):  # The new site is whole, and a spare part does it no harm.
                path.unlink()
