"""What one visit costs the server: processor time, and bytes."""

import asyncio

from tests.benchmarks.client import Client
from tests.benchmarks.report import BASELINE, report
from tests.servers import chromium, panel_serve, widget_serve


async def server_time(server, url, visits=30):
    await Client.open(url)
    before = sum(server.cpu_times()[:2])
    for _ in range(visits):
        await Client.open(url)
    return 1000 * (sum(server.cpu_times()[:2]) - before) / visits


def kilobytes(browser, url):
    page, sizes = browser.new_page(), []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: sizes.append(len(f))))
    page.goto(url)
    page.wait_for_selector("canvas")
    page.wait_for_timeout(100)  # Stored frames come later, once the page responds.
    return sum(sizes) / 1000


def main():
    with panel_serve(BASELINE) as naive, panel_serve() as script, widget_serve() as ours:
        naive.url = naive.url.replace("/app", "/naive_app")
        baseline = asyncio.run(server_time(naive, naive.url))
        for name, server in {"panel serve app.py": script, "ffn-widget serve": ours}.items():
            report(
                f"server time, {name}",
                asyncio.run(server_time(server, server.url)),
                baseline,
                "ms",
                1.5,
            )
        with chromium() as browser:
            sizes = [kilobytes(browser, server.url) for server in (ours, naive)]
        report("bytes, ffn-widget serve", *sizes, "KB", 1 / 3)
