"""The runtime file. It is a script, since a page on `file://` or in a sandbox can load no other."""

import base64
import gzip
import hashlib
import json
import os
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from ffn_widget.common import language
from ffn_widget.export.runtime import Runtime, contents, download
from ffn_widget.jobs.progress import report
from ffn_widget.ui import markup


def build(code: str = language.ORIGINAL) -> Runtime:
    """The licences, then a call with an archive: a line that lists the files, and their bytes."""
    files = contents.pyodide() | contents.numpy()
    report("Packing Python for the browser")
    files |= contents.libraries() | contents.lesson() | contents.translations(code)
    listing = json.dumps([[path, len(data)] for path, data in files.items()]).encode()
    archive = gzip.compress(b"".join([listing, b"\n", *files.values()]), 6, mtime=0)
    notices = markup.render("licences/runtime.txt", pyodide=download.PYODIDE_VERSION)
    lines = "\n\n".join([notices, *_licences(files)]).splitlines()
    comment = "".join(f"// {line}\n" for line in lines).encode()
    data = comment + b'ffnRuntime("' + base64.b64encode(archive) + b'");\n'
    return Runtime(f"ffn-python-{hashlib.sha256(data).hexdigest()[:12]}.js", data)


def _licences(files: contents.Files) -> Iterator[str]:
    def entry(name: str, text: bytes) -> str:
        return f"==== {name} ====\n\n{text.decode(errors='replace').strip()}"

    library = Path(os.__file__).parent  # Every release of Python has the same licence.
    for file in (library / "LICENSE.txt", library.parent / "LICENSE.txt"):
        if file.is_file():
            yield entry("Python", file.read_bytes())
    for path, text in files.items():
        if ".dist-info/licenses/" in path:
            yield entry(f"NumPy, {path.partition('/licenses/')[2]}", text)
    for project in contents.PURE_PYTHON.values():
        for each in metadata.files(project) or ():
            if each.name.startswith("LICENSE") and each.parts[0].endswith(".dist-info"):
                yield entry(project, each.read_binary())
