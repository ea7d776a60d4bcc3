"""500 learners on one process, each changing a control every 2 s, and each answer checked."""

import asyncio
import random
import time
from functools import cache
from itertools import count

import numpy as np

from ffn_widget.core.toy import ToyBlock
from tests.benchmarks.client import Client, baseline_p95, column
from tests.benchmarks.report import report
from tests.servers import widget_serve

LEARNERS, BESIDE_WORK, INTERVAL, SECONDS = 500, 200, 2, 30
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
    """Each click's state, plotted output and round trip."""
    chance = client.chance = getattr(client, "chance", random.Random(str(client.shown)))
    clicks, due = [], time.monotonic() + INTERVAL * chance.random()
    while not await asyncio.sleep(due - time.monotonic()) and going_on():
        name, before = chance.choice(list(CONTROLS)), client.shown["collapse"]
        change = {name: chance.choice([v for v in CONTROLS[name] if v != before[name]])}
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


async def keep_busy(client, view, name, text, done):
    """New work as soon as the last is done."""
    for number in count(1000, 7):
        await client.ask(view, **{name: text.format(number)})
        done.append(view)


async def measure(server, baseline):
    def megabytes():
        return server.memory_info().rss / 1e6

    async def lesson(clients, seconds):
        end, before = time.monotonic() + seconds, sum(server.cpu_times()[:2])
        p95 = await clicking(clients, lambda: time.monotonic() < end)
        return p95, (sum(server.cpu_times()[:2]) - before) / seconds

    await seated(server.url, [0])
    empty = megabytes()
    clients = await seated(server.url, range(1, LEARNERS + 1))
    sizes = []
    for which, seconds in {"first": SECONDS, "next": SECONDS // 2}.items():
        p95, load = await lesson(clients, seconds)
        report(f"p95 with {LEARNERS} learners, {which} {seconds} s", p95, baseline, "ms", 1)
        print(f"    (the server used {load:.0%} of a core)")
        sizes.append(megabytes())
    report("memory after both, against after the first", sizes[1], sizes[0], "MB", 1.05)
    report("memory of a learner, against the limit", (sizes[1] - empty) / LEARNERS, 3, "MB", 1)

    trainer, prompter, done = clients[-1], clients[-2], []
    await prompter.ask("model", prompt="Hello", download="yes")
    busy = [
        asyncio.create_task(keep_busy(trainer, "training", "seed", "{}", done)),
        asyncio.create_task(keep_busy(prompter, "model", "prompt", "In {} France was", done)),
    ]
    p95, _ = await lesson(clients[:BESIDE_WORK], SECONDS)
    report(f"p95 of {BESIDE_WORK} while one trains and one prompts", p95, baseline, "ms", 1)
    assert all(task.cancel() for task in busy)
    print(f"    (meanwhile: {done.count('training')} trainings, {done.count('model')} prompts)")


def main():
    baseline = baseline_p95()
    with widget_serve() as server:
        asyncio.run(measure(server, baseline))
