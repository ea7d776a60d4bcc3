"""The live lesson's own server: as `panel serve`, with its scripts compressed once and cached."""

import errno
import gc
import gzip
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import panel as pn
from bokeh.settings import settings
from panel.io.resources import DIST_DIR
from tornado.ioloop import IOLoop
from tornado.process import task_id
from tornado.web import RedirectHandler, RequestHandler

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.jobs import lanes
from ffn_widget.lesson.answers import Lesson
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


def _origins(host: str, own_port: int) -> list[str]:
    """A name without a port is reached through a proxy, by http or https, or else directly."""
    found = re.fullmatch(r"(?:https?://)?([\w.*-]+)(:\d{1,5})?(?:/.*)?", host.strip().lower())
    if not found:
        raise InputError(f"The host cannot be {quoted(host)}. Use NAME or NAME:PORT.")
    return [
        found[1] + port for port in ([found[2]] if found[2] else [":80", ":443", f":{own_port}"])
    ]


def _stop(*_: object) -> NoReturn:
    """Nothing needs saving, since the browsers hold the state."""
    lanes.stop_all()
    sys.exit(0)


def _stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def _stop_with_parent(lifeline: tuple[int, int]) -> None:
    """Only the parent keeps the pipe's writing end, so reading ends when the parent does."""
    os.close(lifeline[1])
    IOLoop.current().add_handler(lifeline[0], _stop, IOLoop.READ)


def _collect_garbage_seldom() -> None:
    """A full collection stops everyone, for 0.2 s among 500. Panel makes one as visitors leave."""
    gc.freeze()  # the libraries
    gc.set_threshold(10_000, 10, 30)


def serve(
    lesson: Callable[[], Lesson],
    address: str,
    port: int,
    hosts: Sequence[str],
    prefix: str,
    processes: int,
    announce: Callable[[str], None],
) -> None:
    """Run until interrupted. `lesson` is asked at each load of the page.

    `hosts` are the names, besides this machine's, that visitors use.
    """
    if not re.fullmatch(r"[\w/-]*", prefix, re.ASCII):
        raise InputError(f"The prefix cannot be {quoted(prefix)}. Use letters, digits, - and /.")
    if processes > 1 and not hasattr(os, "fork"):
        raise InputError("Several processes need Linux or macOS.")
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    scripts = {f"/static/js/{p.name}": p for p in (settings.bokehjs_path() / "js").glob("*.min.js")}
    for path in (DIST_DIR / "panel.min.js", *DIST_DIR.glob("bundled/reactiveesm/**/*.min.js")):
        scripts[f"/static/extensions/panel/{path.relative_to(DIST_DIR).as_posix()}"] = path
    routes: list[Any] = [(_pattern(url), _Script, {"path": p}) for url, p in scripts.items()]
    # Panel's own redirect would drop the query.
    routes.append(("/?", RedirectHandler, {"url": f"{prefix}/app", "permanent": False}))
    own = [f"{name}:{port}" for name in ("localhost", "127.0.0.1", address) if ":" not in name]
    origins = [*own, *(origin for host in hosts for origin in _origins(host, port))]
    lifeline = os.pipe()
    _stop_on_signals()  # With several processes, the parent never returns from pn.serve.
    try:
        server = pn.serve(
            {"app": lambda: serve_page(lesson())},
            address=address,
            port=port,
            prefix=prefix,
            num_procs=processes,
            websocket_origin=origins,
            # Bokeh would copy them into the page, and into a header too long for a proxy.
            include_cookies=[],
            include_headers=[],
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            extra_patterns=routes,
            compress_response=True,
            show=False,
            start=False,
            verbose=False,
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {address}, port {port}: {error.strerror}.") from error
    _stop_on_signals()  # Panel has set its own.
    if processes > 1:
        _stop_with_parent(lifeline)
    if not task_id():
        announce(f"http://{address}:{server.port}{prefix}/app")
    _collect_garbage_seldom()
    server.start()
    server.io_loop.start()
