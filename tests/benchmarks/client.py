"""A visitor without a browser: it fetches the page, and speaks Bokeh's protocol on a websocket."""

import asyncio
import json
import re
import time
from functools import cache

import numpy as np
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tests.benchmarks.report import BASELINE
from tests.helpers import LESSON
from tests.servers import panel_serve


def _as_map(value):
    if not isinstance(value, dict):
        return value
    return {"type": "map", "entries": [[key, _as_map(each)] for key, each in value.items()]}


class Client:
    @classmethod
    async def open(cls, url, **headers):
        self = cls()
        page = (await AsyncHTTPClient().fetch(url, request_timeout=120)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', page)[1]
        request = HTTPRequest(f"ws{url[4:]}/ws", headers=headers, request_timeout=120)
        self.socket = await websocket_connect(
            request, subprotocols=["bokeh", token], max_message_size=100_000_000
        )
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self.receive("{}")
        await self.send("PULL-DOC-REQ", {})
        self.document = await self.receive('"doc"')
        await self.event("document_ready", [])
        self.values, self.shown = {}, {}
        return self

    async def send(self, kind, content):
        for part in ({"msgid": "1", "msgtype": kind}, {}, content):
            await self.socket.write_message(json.dumps(part))

    async def receive(self, containing):
        while not (
            isinstance(text := await self.socket.read_message(), str) and containing in text
        ):
            assert text is not None, "The server closed the connection."
        return text

    async def event(self, name, entries):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": entries}}
        message = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self.send("PATCH-DOC", {"events": [message]})

    def model(self, name):
        return re.search(rf'{name}",\s*"id":\s*"([^"]+)"', self.document)[1]

    async def send_message(self, data):
        self.component = getattr(self, "component", None) or self.model("ReactiveESM")
        await self.event("data_event", [["model", {"id": self.component}], ["data", _as_map(data)]])
        text = await self.receive("esm_event")
        entries = json.loads(text)["events"][0]["msg_data"]["values"]["entries"]
        return json.loads(dict(entries)["data"])

    async def patiently(self, data):
        """Asks again, as the page does, for as long as the server says to."""
        while "waiting" in (reply := await self.send_message(data)):
            await asyncio.sleep(reply["retry"] / 1000)
        assert "problem" not in reply and not reply.get("errors"), reply
        return reply

    async def ask(self, view, **changes):
        """The lesson's answer, and the time in ms until it came."""
        start = time.perf_counter()
        reply = await self.patiently(
            {"view": view, "changes": changes, "values": self.values, "shown": self.shown.get(view)}
        )
        elapsed = 1000 * (time.perf_counter() - start)
        self.shown[view] = reply["values"]
        for name, text in reply["values"].items():
            self.values[LESSON.view(view).settings[name].keys[0]] = text
        return reply, elapsed

    async def click_baseline(self, active):
        """The round trip in ms, until the baseline's new plots arrive."""
        model = {"id": self.model("RadioButtonGroup")}
        change = {"kind": "ModelChanged", "model": model, "attr": "active", "new": active}
        start = time.perf_counter()
        await self.send("PATCH-DOC", {"events": [change]})
        await self.receive("Output vector")
        return 1000 * (time.perf_counter() - start)


def column(reply, source):
    name = f"data {source} value"
    return next(json.loads(part)[name] for part in reply["parts"] if name in part)


@cache
def baseline_p95():
    """The baseline's round trip in ms, with one learner."""

    async def measure(url):
        alone, times = await Client.open(url), []
        for click in range(33):
            times.append(await alone.click_baseline(click % 2 * 2))
            await asyncio.sleep(0.3)
        return np.percentile(times[3:], 95)

    with panel_serve(BASELINE) as naive:
        return asyncio.run(measure(naive.url.replace("/app", "/naive_app")))
