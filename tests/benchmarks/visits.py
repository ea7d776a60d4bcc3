"""Memory after visitors have come and gone, each with a sentence and seed of their own."""

import asyncio

from tests.benchmarks.client import Client
from tests.benchmarks.report import megabytes, report
from tests.servers import widget_serve

VIEWS = ["collapse", "activations", "tokens", "gating", "code"]


async def measure(server):
    sizes = []
    for numbers in (range(1000), range(1000, 1500)):
        for number in numbers:
            client = await Client.open(server.url)
            await client.ask(VIEWS[number % 5], seed=str(number), sentence=f"Visit number {number}")
            client.socket.close()
        await asyncio.sleep(40)  # Bokeh keeps a closed session for up to 32 s.
        sizes.append(megabytes(server))
    report("after 1,500 visits, against after 1,000", sizes[1], sizes[0], "MB", 1.05)


def main():
    with widget_serve() as server:
        asyncio.run(measure(server))
