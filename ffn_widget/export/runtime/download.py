"""The runtime's two downloads, from the user's own registries, checked and then kept."""

import hashlib
import html
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import httpx2

from ffn_widget.common.errors import InputError
from ffn_widget.common.saving import write_file
from ffn_widget.jobs.progress import report

PYODIDE_VERSION = "314.0.8"
_PAUSES = (0.5, 2)  # seconds before each further try


@dataclass(frozen=True)
class Download:
    title: str
    file: str
    size: int
    sha256: str
    registry: Callable[[], str]
    address: Callable[[httpx2.Client, str, str], str]  # from a client, the registry and the file

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


def _npm_registry() -> str:
    """As npm finds it, which need not be installed."""
    variables = {name.lower(): value for name, value in os.environ.items()}
    registry = variables.get("npm_config_registry")
    for file in (Path(".npmrc"), Path(variables.get("npm_config_userconfig", "~/.npmrc"))):
        if not registry and file.expanduser().is_file():
            text = file.expanduser().read_text(encoding="utf-8-sig", errors="replace")
            found = re.findall(r"""^\s*registry\s*=\s*["']?([^\s"']+)""", text, re.MULTILINE)
            registry = os.path.expandvars(found[-1]) if found else None
    return registry or "https://registry.npmjs.org"


def _python_index() -> str:
    for name in ("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"):
        if os.environ.get(name):
            return os.environ[name]
    listing = subprocess.run([sys.executable, "-m", "pip", "config", "list"], capture_output=True)
    found = dict(re.findall(r"(\w+)\.index-url='(.+)'", listing.stdout.decode(errors="replace")))
    return str(found.get("install") or found.get("global") or "https://pypi.org/simple")


def _tarball(client: httpx2.Client, registry: str, file: str) -> str:
    return f"{registry}/pyodide/-/{file}"


def _wheel(client: httpx2.Client, index: str, file: str) -> str:
    listing = client.get(f"{index}/numpy/", headers={"Accept": "text/html"}).raise_for_status()
    link = re.search(rf"""href=["']?([^"'>\s]*{re.escape(file)}[^"'>\s]*)""", listing.text)
    if not link:
        raise InputError("it does not list that file")
    return urljoin(str(listing.url), html.unescape(link[1]))


# A NumPy wheel works only with the Pyodide whose platform it names, so these change together.
PYODIDE = Download(
    "Pyodide",
    f"pyodide-{PYODIDE_VERSION}.tgz",
    6_487_361,
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    _npm_registry,
    _tarball,
)
NUMPY = Download(
    "NumPy for the browser",
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    5_271_487,
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    _python_index,
    _wheel,
)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ffn-widget")


def fetch(download: Download) -> bytes:
    """The kept copy, if it is sound. Otherwise a new one."""
    kept = cache_folder() / download.file
    if kept.is_file() and download.matches(data := kept.read_bytes()):
        return data
    kept.parent.mkdir(parents=True, exist_ok=True)
    registry = download.registry().rstrip("/")
    try:
        data = _receive_patiently(download, registry)
    except (httpx2.HTTPError, httpx2.InvalidURL, InputError) as error:
        cause = str(error) or "it did not answer in time"
        if isinstance(error, httpx2.HTTPStatusError):  # Its own text would show a password.
            cause = f"it answered {error.response.status_code} {error.response.reason_phrase}"
        host = urlsplit(registry).netloc.rpartition("@")[2] or registry
        raise InputError(
            f"--python needs {download.file} once, and could not get it from {host}: "
            f"{cause.rstrip('.')}. Try again, or put that file in {kept.parent}."
        ) from error
    write_file(kept, data)
    return data


def _receive_patiently(download: Download, registry: str) -> bytes:
    """httpx's own retries cover only the connecting, and not a busy registry or a broken body."""
    for pause in _PAUSES:
        try:
            return _receive(download, registry)
        except httpx2.HTTPStatusError as error:
            if error.response.status_code != 429 and not error.response.is_server_error:
                raise
        except (httpx2.NetworkError, httpx2.RemoteProtocolError, httpx2.ReadTimeout):
            pass
        time.sleep(pause)
    return _receive(download, registry)


def _receive(download: Download, registry: str) -> bytes:
    doing, data = f"Downloading {download.title} ({download.size / 1e6:.1f} MB)", bytearray()
    report(doing, 0)
    with httpx2.Client(follow_redirects=True, timeout=60) as client:
        address = download.address(client, registry, download.file)
        with client.stream("GET", address) as response:
            for chunk in response.raise_for_status().iter_bytes():
                data += chunk
                if len(data) > download.size:
                    break
                report(doing, len(data) / download.size)
    if not download.matches(bytes(data)):
        raise InputError("what it sent does not have the expected SHA-256 hash")
    return bytes(data)
