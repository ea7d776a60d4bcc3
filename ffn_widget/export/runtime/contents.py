"""The files of the browser's Python, by their paths there."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from ffn_widget.common import language
from ffn_widget.common.resources import ASSETS, PACKAGE
from ffn_widget.export.runtime import download
from ffn_widget.views import showing

Files = dict[str, bytes]

LIBRARY = "/lib/python3.14"
PACKAGES = f"{LIBRARY}/site-packages"
# Copied from this installation, so that the browser has the same versions. Import name: project.
PURE_PYTHON = {
    "cachetools": "cachetools",
    "jinja2": "jinja2",
    "latex2mathml": "latex2mathml",
    "markdown_it": "markdown-it-py",
    "markupsafe": "markupsafe",
    "mdit_py_plugins": "mdit-py-plugins",
    "mdurl": "mdurl",
    "param": "param",
    "pygments": "pygments",
}
_LOADER = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_UNUSED = re.compile(
    r"""
    (.*/)?(tests|__pycache__)/ | .*\.(pyi|pxd|h|c|a|typed|ini|pc|yaml)$ | .*/$
    | (_pyrepl|dbm|multiprocessing|sqlite3|unittest|wsgiref|xmlrpc)/
    | (_pydatetime|_pydecimal|_pyio|doctest|imaplib|mailbox|pdb|pickletools|pydoc|tarfile)\.py
    | (ftplib|optparse|smtplib)\.py | asyncio/(__main__|proactor|tools|windows)
    | logging/(config|handlers) | email/mime/ | http/(cookie|server) | xml/dom/
    | encodings/(cp(?!437)|iso|mac_|euc|koi|shift|gb|big)
    | numpy/(f2py|fft|testing|_pyinstaller|random/_examples)/ | numpy/linalg/lapack_lite
    | numpy/_core/_\w*(tests|simd)\.
    | pygments/(styles/(?!__init__|_mapping|default)|lexers/(?!__init__|_mapping|python\.))
    | ffn_widget/(cli|live|teaching)/ | .*/plots\.py
    | ffn_widget/(export/(?!runtime/)|models/(?!configs/))
    | ffn_widget/assets/(homework|lab|languages|licences|script|style)/ | .*/prose\.md$ | .*\.css$
    """,
    re.VERBOSE,
)


def pyodide() -> Files:
    """The loader under bare names, and the standard library.

    That is unzipped, since Python compiles a module in a zip file twice.
    """
    with tarfile.open(fileobj=io.BytesIO(download.fetch(download.PYODIDE))) as archive:
        found = {Path(m.name).name: f.read() for m in archive if (f := archive.extractfile(m))}
    return {name: found[name] for name in _LOADER} | _unzipped(found["python_stdlib.zip"], LIBRARY)


def numpy() -> Files:
    return _unzipped(download.fetch(download.NUMPY), PACKAGES)


def libraries() -> Files:
    files: Files = {}
    for name, project in PURE_PYTHON.items():
        spec = find_spec(name)
        assert spec and spec.origin
        files |= _copied(Path(spec.origin).parent, name)
        version = metadata.version(project)  # which some of them look up when they are imported
        about = f"Name: {project}\nVersion: {version}\n"
        files[f"{PACKAGES}/{project.replace('-', '_')}-{version}.dist-info/METADATA"] = (
            about.encode()
        )
    return files


def lesson() -> Files:
    """Of the views that need a real model, only what they say of themselves."""
    files = dict(_copied(PACKAGE, "ffn_widget"))
    files |= _copied(ASSETS, "ffn_widget/assets")
    unused = re.compile(rf"/views/({'|'.join(showing('models'))})/(?!about\.toml)")
    return {path: data for path, data in files.items() if not unused.search(path)}


def translations(code: str) -> Files:
    """One language's, compiled, since the browser has no Babel. Its prose is in the page."""
    folder = f"{PACKAGES}/ffn_widget/assets/{language.FOLDER.name}"
    files = {
        f"{folder}/{each}/about.toml": (language.FOLDER / each / "about.toml").read_bytes()
        for each in (language.ORIGINAL, code)
    }
    if code != language.ORIGINAL:
        files[f"{folder}/{code}/messages.mo"] = language.compiled(code)
    return files


def _unzipped(data: bytes, folder: str) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {
            f"{folder}/{n}": archive.read(n) for n in archive.namelist() if not _UNUSED.match(n)
        }


def _copied(folder: Path, name: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        path = f"{name}/{file.relative_to(folder).as_posix()}"
        unfit = file.suffix in (".so", ".pyd") or "/." in path
        if file.is_file() and not unfit and not _UNUSED.match(path):
            yield f"{PACKAGES}/{path}", file.read_bytes()
