"""The Firefox on PATH, driven through Marionette. Playwright needs a build of its own."""

import base64
import json
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.driver import READY
from tests.servers import free_port, running

ENTER = "\ue007"
# In a script, `all(selector)` also looks inside shadow roots, where the live lesson is.
_ALL = """const all = (selector, root = document) => [...root.querySelectorAll(selector),
    ...[...root.querySelectorAll("*")].flatMap((e) => e.shadowRoot ? all(selector, e.shadowRoot) : [])];
"""  # noqa: E501
_NAMED = """(selector, name) => all(selector).find((e) => e.checkVisibility() && (name === null
    || [e.ariaLabel, ...[e, ...e.labels ?? []].map((l) => l.textContent.trim())].includes(name)))"""


class Firefox:
    """One tab. Clicks and keys are real ones, and wait until the lesson has answered."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.send("NewSession", timeouts={"script": 300_000})

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in b":":
            length += byte
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, f"{command}: {error['message']}"
        return result.get("value") if isinstance(result, dict) else result

    def goto(self, url):
        self.send("Navigate", url=url)

    def evaluate(self, function, *arguments):
        script = f"{_ALL} return ({function})(...arguments)"
        return self.send("ExecuteScript", script=script, args=arguments)

    def wait_for(self, function, *arguments, timeout=120):
        deadline = time.monotonic() + timeout
        while not (result := self.evaluate(function, *arguments)):
            assert time.monotonic() < deadline, (function, arguments)
            time.sleep(0.05)
        return result

    def find(self, selector, name=None):
        """The first such element that is displayed, and has this label or text."""
        [element] = self.wait_for(_NAMED, selector, name).values()
        return element

    def enter_frame(self, selector="iframe"):
        self.send("SwitchToFrame", element=self.find(selector))

    def leave_frame(self):
        self.send("SwitchToFrame", id=None)

    def settle(self):
        self.find(READY)

    def click(self, selector, name=None):
        self.send("ElementClick", id=self.find(selector, name))
        self.settle()

    def choose(self, *names):
        for name in names:
            self.click("label:has(input[type=radio])", name)

    def type(self, name, text):
        field = self.find("input, textarea", name)
        self.evaluate(f"(name) => ({_NAMED})('input, textarea', name).select()", name)
        self.send("ElementSendKeys", id=field, text=text + ENTER)
        self.settle()

    def column(self, source, name="value"):
        read = "(s, c) => Array.from(window.Bokeh.documents[0].get_model_by_name(s).data[c])"
        return np.array(self.evaluate(read, source, name))

    def slot(self, name):
        selector = f'.view:not([hidden]) [data-slot="{name}"]'
        return self.evaluate("(selector) => all(selector)[0].innerText", selector)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("TakeScreenshot", full=False)))


@contextmanager
def firefox(width=1280, height=720):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "These tests need Firefox on PATH."
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        port = free_port()
        Path(profile, "user.js").write_text(f'user_pref("marionette.port", {port});')
        flags = ["--headless", "--marionette", "--no-remote", "--profile", profile]
        size = ["--width", width, "--height", height]
        with (
            running([program, *flags, *size], port, stderr=subprocess.DEVNULL),
            socket.create_connection(("127.0.0.1", port), timeout=300) as connection,
        ):
            yield Firefox(connection)
