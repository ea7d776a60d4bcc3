"""30 learners download the whole lesson at the same moment; then the server is stopped."""

import asyncio
import hashlib
import signal
import tempfile
import time
from pathlib import Path

from tests.benchmarks.classroom import clicking, seated
from tests.benchmarks.client import baseline_p95
from tests.benchmarks.report import report
from tests.helpers import command
from tests.servers import widget_serve

CLASS = 30


def whole_lesson(client, **more):
    return {"view": "collapse", "download": "lesson", "values": client.values | more}


async def seconds_each(clients, messages):
    async def download(client, message):
        return hashlib.sha256((await client.patiently(message))["file"].encode()).digest()

    start = time.perf_counter()
    files = await asyncio.gather(*map(download, clients, messages))
    assert len(set(files)) == len(clients)
    return (time.perf_counter() - start) / len(clients)


async def measure(server, cold):
    """The server is new, so the 30 share the cost of what is the same for everyone."""
    clients = await seated(server.url, range(1000, 1000 + 97 * CLASS, 97))
    others = await seated(server.url, range(CLASS))
    downloads = asyncio.create_task(seconds_each(clients, map(whole_lesson, clients)))
    p95 = await clicking(others, lambda: not downloads.done())
    report(f"each of {CLASS}, against a cold export", await downloads, cold, "s", 1 / 3)
    report(f"p95 of {len(others)} others' clicks meanwhile", p95, baseline_p95(), "ms", 1)

    def reseeded(first):
        return [
            whole_lesson(c, **{"training.seed": f"{first + n}0"}) for n, c in enumerate(clients)
        ]

    each = await seconds_each(clients[:2], reseeded(100))
    report("one with a new seed in Training", each, cold, "s", 1 / 3)

    for client, message in zip(clients, reseeded(200), strict=True):
        assert "waiting" in await client.send_message(message)
    start = time.perf_counter()
    server.send_signal(signal.SIGINT)
    server.wait()
    report(f"Ctrl+C with {CLASS} queued, against the limit", time.perf_counter() - start, 2, "s", 1)


def main():
    baseline_p95()
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command("export", Path(folder, "ffn.html")).check_returncode()
        cold = time.perf_counter() - start
    with widget_serve() as server:
        asyncio.run(measure(server, cold))
