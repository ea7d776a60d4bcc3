"""A lesson's images: files in or under its folder, which go into the page itself."""

import base64
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from ffn_widget.common.errors import InputError, quoted

MAX_MEGABYTES = 5
MAX_TOTAL_MEGABYTES = 20

_SIGNATURES = {
    "png": rb"\x89PNG\r\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
}
_SVG = "{http://www.w3.org/2000/svg}svg"


class Images:
    def __init__(self, folder: Path | None, files: list[Path]) -> None:
        """A text that is no file has no folder, and so no images. `files` collects their paths."""
        self._folder, self._files, self._bytes = folder and folder.resolve(), files, 0

    def embedded(self, address: str) -> str:
        """The image as a `data:` address."""
        name = unquote(address).replace("\\", "/")
        try:
            kind, data = _identified(self._read(name))
        except InputError as error:
            raise InputError(f"The image {quoted(name, 80)} {error}") from error
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"The image {quoted(name, 80)} cannot be read.") from error
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _read(self, name: str) -> bytes:
        advice = "Put the file in the lesson’s folder, and write ![what it shows](its name)."
        path = self._folder and (self._folder / name).resolve()
        if not (path and self._folder and path.is_relative_to(self._folder)) or ":/" in name:
            raise InputError(f"is outside the lesson’s folder. {advice}")
        self._files.append(path)
        if not path.is_file():
            raise InputError(f"is missing. {advice}")
        size = path.stat().st_size
        self._bytes += size
        if size > MAX_MEGABYTES * 1e6 or self._bytes > MAX_TOTAL_MEGABYTES * 1e6:
            raise InputError(
                f"is too large. Save it smaller: an image may have {MAX_MEGABYTES} MB, "
                f"and all together {MAX_TOTAL_MEGABYTES} MB."
            )
        return path.read_bytes()


def _identified(data: bytes) -> tuple[str, bytes]:
    """By its content, since a file's name may say otherwise."""
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return kind, data
    refusal = InputError("is not a PNG, JPEG, GIF, WebP or SVG file. Save it as one of these.")
    try:
        root = ElementTree.fromstring(data.lstrip())
        if root.tag == "svg":  # as in a web page, where it needs no namespace
            root.set("xmlns", _SVG[1:-4])
        elif root.tag != _SVG:
            raise refusal
        changed = _remove_scripts(root) or root.tag == "svg"
        return "svg+xml", ElementTree.tostring(root) if changed else data.lstrip()
    except (ElementTree.ParseError, RecursionError, LookupError, ValueError) as error:
        raise refusal from error


def _remove_scripts(root: ElementTree.Element) -> bool:
    """A page runs none in an image, but the image can be opened in a tab of its own."""
    found = False
    for element in list(root.iter()):
        scripts = [e for e in element if re.search(r"\b(script|iframe|embed|object)$", e.tag)]
        handlers = [
            name
            for name, value in element.items()
            if name.startswith("on") or "javascript:" in "".join(value.lower().split())
        ]
        for script in scripts:
            element.remove(script)
        for name in handlers:
            del element.attrib[name]
        found |= bool(scripts or handlers)
    return found
