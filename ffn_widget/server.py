"""The live lesson's own server: as `panel serve`, with its scripts compressed once and cached."""

import errno
import gzip
import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import panel as pn
from bokeh.settings import settings
from panel.io.resources import DIST_DIR
from tornado.web import RequestHandler

from ffn_widget.errors import InputError, quoted
from ffn_widget.lesson import Lesson
from ffn_widget.live import serve_page

MAX_MESSAGE_BYTES = 2_000_000


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes())


class _Script(RequestHandler):
    """Tornado would compress a megabyte anew for every visitor, while the others wait."""

    def initialize(self, path: Path) -> None:
        self._path = path

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.set_header("Cache-Control", "public, max-age=31536000")  # Its address has a version.
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(_compressed(self._path))
        else:
            self.write(self._path.read_bytes())


def _pattern(url: str) -> str:
    """One script's address has a ^, which only some browsers escape."""
    return re.escape(url).replace(r"\^", r"(?:\^|%5E)")


def _origins(host: str) -> list[str]:
    """Bokeh takes a name without a port to mean port 80, where a browser may mean https."""
    found = re.fullmatch(r"(?:https?://)?([\w.*-]+)(:\d{1,5})?(?:/.*)?", host.strip().lower())
    if not found:
        raise InputError(f"The host cannot be {quoted(host)}. Use NAME or NAME:PORT.")
    return [found[1] + port for port in ([found[2]] if found[2] else [":80", ":443"])]


def serve(
    lesson: Lesson,
    address: str,
    port: int,
    hosts: Sequence[str],
    prefix: str,
    processes: int,
    announce: Callable[[str], None],
) -> None:
    """Run until interrupted. `hosts` are the names, besides this machine's, that visitors use."""
    if not re.fullmatch(r"[\w/-]*", prefix, re.ASCII):
        raise InputError(f"The prefix cannot be {quoted(prefix)}. Use letters, digits, - and /.")
    if processes > 1 and not hasattr(os, "fork"):
        raise InputError("Several processes need Linux or macOS.")
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    scripts = {f"/static/js/{p.name}": p for p in (settings.bokehjs_path() / "js").glob("*.min.js")}
    for path in (DIST_DIR / "panel.min.js", *DIST_DIR.glob("bundled/reactiveesm/**/*.min.js")):
        scripts[f"/static/extensions/panel/{path.relative_to(DIST_DIR).as_posix()}"] = path
    own = [f"{name}:{port}" for name in ("localhost", "127.0.0.1", address) if ":" not in name]
    try:
        server = pn.serve(
            {"app": lambda: serve_page(lesson)},
            address=address,
            port=port,
            prefix=prefix,
            num_procs=processes,
            websocket_origin=[*own, *(origin for host in hosts for origin in _origins(host))],
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            extra_patterns=[(_pattern(url), _Script, {"path": p}) for url, p in scripts.items()],
            compress_response=True,
            show=False,
            start=False,
            verbose=False,
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {address}, port {port}: {error.strerror}.") from error
    announce(f"http://{address}:{server.port}{prefix}/app")
    server.start()
    server.io_loop.start()
