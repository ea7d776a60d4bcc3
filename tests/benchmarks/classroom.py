"""A class on one process, in which each learner changes a control every 2 s."""

import asyncio
import random
import time
from functools import cache
from itertools import count
from statistics import median

import numpy as np

from ffn_widget.core.toy import ToyBlock
from tests.benchmarks.client import Client, baseline_p95, column
from tests.benchmarks.report import megabytes, report
from tests.servers import widget_serve

LEARNERS, TRAINERS, INTERVAL, SECONDS = 200, 30, 2, 30
CONTROLS = {
    "activation": ["none", "relu", "gelu", "gelu_tanh"],
    "layers": "12",
    "expansion": "12345678",
    "token": "0123",
}
WORDS = ["Every", "effort", "moves", "you"]


async def seated(url, seeds):
    """Each learner has a seed of their own, so nobody gains from another's cached frames."""
    clients = []
    for seed in seeds:
        clients.append(await Client.open(url))
        await clients[-1].ask("collapse", seed=str(seed))
    return clients


async def learn(client, going_on):
    """Each click's state, plotted output and round trip. No state is asked for twice."""
    chance = client.chance = getattr(client, "chance", random.Random(str(client.shown)))
    clicks, due = [], time.monotonic() + INTERVAL * chance.random()
    while not await asyncio.sleep(due - time.monotonic()) and going_on():
        before = client.shown["collapse"]
        seen = client.seen = getattr(client, "seen", []) + [before]  # noqa: RUF005
        changes = [{name: v} for name in CONTROLS for v in CONTROLS[name]]
        change = chance.choice([each for each in changes if before | each not in seen])
        reply, elapsed = await client.ask("collapse", **change)
        clicks.append((before | change, column(reply, "output"), elapsed))
        due += INTERVAL
    return clicks


@cache
def _toy(seed):
    block = ToyBlock.seeded(seed)
    return block, block.ffn_input(WORDS)


async def clicking(clients, going_on):
    """The p95 of the round trips. Answers are checked afterwards, to leave the processor free."""
    by_learner = await asyncio.gather(*(learn(client, going_on) for client in clients))
    clicks = [click for each in by_learner for click in each]
    for state, output, _ in clicks:
        block, rows = _toy(int(state["seed"]))
        ffn = block.ffn(int(state["expansion"]), state["activation"])
        expected = (ffn if state["layers"] == "2" else ffn.collapse())(rows[int(state["token"])])
        assert np.allclose(output, expected, atol=1e-9)
    return np.percentile([elapsed for *_, elapsed in clicks], 95)


async def a_whole_class(server, baseline):
    clients = await seated(server.url, range(1, LEARNERS + 1))
    end = time.monotonic() + SECONDS
    p95 = await clicking(clients, lambda: time.monotonic() < end)
    report(f"p95 of {LEARNERS} learners", p95, baseline, "ms", 1)
    print(f"    (the server holds {megabytes(server):,.0f} MB)")


async def trainings(server, baseline):
    """One is timed on an idle server. All are timed while as many other learners click."""
    trainers, others = [await seated(server.url, range(TRAINERS)) for _ in range(2)]
    seeds, times = count(1000, 97), []  # A training also runs the next four seeds.

    async def train(clients):
        start = time.perf_counter()
        await asyncio.gather(*(each.ask("training", seed=str(next(seeds))) for each in clients))
        return 1000 * (time.perf_counter() - start)

    async def three_times():
        times.extend([await train(trainers) for _ in range(3)])

    await train(trainers)  # This starts the worker, and gives each the view's layout.
    one = median([await train(trainers[:1]) for _ in range(5)])
    p95, _ = await asyncio.gather(clicking(others, lambda: not times), three_times())
    report(f"{TRAINERS} trainings, against one", median(times), one, "ms", TRAINERS)
    report(f"p95 of {len(others)} others' clicks meanwhile", p95, baseline, "ms", 1)


def main():
    baseline = baseline_p95()
    for measure in (a_whole_class, trainings):
        with widget_serve() as server:
            asyncio.run(measure(server, baseline))
