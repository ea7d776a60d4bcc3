"""Servers on loopback, and Chromium, for the tests and benchmarks."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parent.parent
# The whole Chromium spends a second on the popups of each new window's address bar. This flag
# replaces Playwright's own, so it also names the features that would reach for the network.
_UNUSED_FEATURES = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,HttpsUpgrades,"
    "LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch"
)
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"


def run_async(coroutine):
    """In a thread, since Playwright keeps an event loop running in the main one."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, coroutine).result()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(arguments, port, cwd=ROOT, **options):
    """A process that listens on the port. It and its children end with the block."""
    process = psutil.Popen(list(map(str, arguments)), cwd=cwd, stdout=subprocess.DEVNULL, **options)
    try:
        deadline = time.monotonic() + 90
        while True:
            assert process.poll() is None and time.monotonic() < deadline, arguments
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        process.url = f"http://localhost:{port}/app"
        yield process
    finally:
        if process.poll() is None:
            for each in [*process.children(recursive=True), process]:
                each.kill()
            process.wait()


def panel_serve(script="app.py", *flags, port=None):
    port = port or free_port()
    address = ["--address", "127.0.0.1", "--port", port]
    return running(
        [BIN / "panel", "serve", script, *address, *flags], port, stderr=subprocess.DEVNULL
    )


def widget_serve(*flags, port=None, program=BIN / "ffn-widget", **options):
    port = port or free_port()
    return running([program, "serve", "--port", port, *flags], port, **options)


def scripts_of(url):
    """All that the page names with `src`."""
    with urllib.request.urlopen(url) as response:
        return re.findall(r'src="([^"]*)"', response.read().decode())


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def static_site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def system_chromium():
    """The one that CHROMIUM names. Otherwise the headless shell first, since it is quicker."""
    if chosen := os.environ.get("CHROMIUM"):
        assert shutil.which(chosen), f"CHROMIUM names {chosen}, which is not installed."
        return shutil.which(chosen)
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own. It can reach no other machine."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [_UNUSED_FEATURES, _LOOPBACK_ONLY]
        yield playwright.chromium.launch(executable_path=system_chromium(), args=flags)
