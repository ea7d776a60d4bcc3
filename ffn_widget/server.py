"""The live lesson's own server: as `panel serve`, with its scripts compressed once and cached."""

import errno
import gzip
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import panel as pn
from bokeh.settings import settings
from panel.io.resources import DIST_DIR
from tornado.web import RequestHandler

from ffn_widget.errors import InputError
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
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    scripts = {f"/static/js/{p.name}": p for p in (settings.bokehjs_path() / "js").glob("*.min.js")}
    scripts["/static/extensions/panel/panel.min.js"] = DIST_DIR / "panel.min.js"
    own = [f"{name}:{port}" for name in ("localhost", "127.0.0.1", address) if ":" not in name]
    try:
        server = pn.serve(
            {"app": lambda: serve_page(lesson)},
            address=address,
            port=port,
            prefix=prefix,
            num_procs=processes,
            websocket_origin=[*own, *hosts],
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            extra_patterns=[(url, _Script, {"path": path}) for url, path in scripts.items()],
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
