"""What a first visit costs: the server's processor time, and the learner's bytes and wait."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from tests.benchmarks.client import Client
from tests.benchmarks.report import BASELINE, report
from tests.servers import ROOT, chromium, panel_serve, widget_serve

RELEASE = "5f27295"  # A first visit must cost no more than it did there.
RESPONDS = """(verdict) => new Promise((resolve) => {
    new MutationObserver(() => resolve()).observe(verdict, { childList: true, subtree: true });
    verdict.closest(".view").querySelector("[type=radio][value=none]").click();
})"""


async def server_time(server, url, visits=30):
    await Client.open(url)
    before = sum(server.cpu_times()[:2])
    for _ in range(visits):
        await Client.open(url)
    return 1000 * (sum(server.cpu_times()[:2]) - before) / visits


@contextmanager
def released():
    """That release's server, on today's dependencies and its own SciPy."""
    with tempfile.TemporaryDirectory() as folder:
        files = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder]
        subprocess.run([*pip, "scipy"], check=True)
        with widget_serve(cwd=folder, env=os.environ | {"PYTHONPATH": folder}) as server:
            yield server


def first_visit(browser, url):
    """The kilobytes and the ms until a click has changed the verdict, with nothing cached."""
    page, sizes = browser.new_page(), []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: sizes.append(len(f))))
    start = time.perf_counter()
    page.goto(f"{url}?activation=gelu&layers=2", wait_until="commit")
    page.wait_for_selector("canvas")
    page.locator(".verdict").first.evaluate(RESPONDS)
    cost = sum(sizes) / 1000, 1000 * (time.perf_counter() - start)
    page.close()
    return cost


def main():
    with panel_serve(BASELINE) as naive, panel_serve() as script, widget_serve() as ours:
        naive.url = naive.url.replace("/app", "/naive_app")
        baseline = asyncio.run(server_time(naive, naive.url))
        for name, server in {"panel serve app.py": script, "ffn-widget serve": ours}.items():
            spent = asyncio.run(server_time(server, server.url))
            report(f"server time, {name}", spent, baseline, "ms", 1.5)
        with released() as earlier, chromium() as browser:
            pairs = [[first_visit(browser, s.url) for s in (ours, earlier)] for _ in range(12)][1:]
    for place, (name, unit) in enumerate([("bytes", "KB"), ("time", "ms")]):
        now, then = (median(pair[side][place] for pair in pairs) for side in (0, 1))
        report(f"first visit, {name}, against {RELEASE}", now, then, unit, 1)
