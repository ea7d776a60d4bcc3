"""A class on one process, in which each learner changes a control every 2 s."""

import asyncio
import random
import time
from functools import cache, partial
from itertools import count

import numpy as np

from ffn_widget.core.toy import ToyBlock
from tests.benchmarks.client import Client, baseline_p95, column
from tests.benchmarks.report import megabytes, report
from tests.servers import widget_serve

CLASSES, ON_DEFAULTS, INTERVAL, SECONDS = (500, 300, 200), 1000, 2, 30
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


async def keep_busy(client, view, name, text, done):
    """New work as soon as the last is done."""
    for number in count(1000, 7):
        await client.ask(view, **{name: text.format(number)})
        done.append(view)


async def with_own_seeds(learners, server, baseline):
    async def lesson(name, clients, seconds):
        end, before = time.monotonic() + seconds, sum(server.cpu_times()[:2])
        p95 = await clicking(clients, lambda: time.monotonic() < end)
        report(name, p95, baseline, "ms", 1)
        load = (sum(server.cpu_times()[:2]) - before) / seconds
        print(f"    (the server used {load:.0%} of a core)")
        return server.memory_info().rss / 1e6

    trainer, prompter, done = *await seated(server.url, [0, 0]), []
    await prompter.ask("model", prompt="Hello", download="yes")
    await trainer.ask("training")
    empty = server.memory_info().rss / 1e6
    clients = await seated(server.url, range(1, learners + 1))
    busy = [
        asyncio.create_task(keep_busy(trainer, "training", "seed", "{}", done)),
        asyncio.create_task(keep_busy(prompter, "model", "prompt", "In {} France was", done)),
    ]
    first = await lesson(f"p95 of {learners}, beside training and prompts", clients, SECONDS)
    assert all(task.cancel() for task in busy)
    print(f"    (meanwhile: {done.count('training')} trainings, {done.count('model')} prompts)")
    later = await lesson(f"p95 of {learners}, alone", clients, SECONDS // 2)
    print(f"    (with its workers, the server holds {megabytes(server):,.0f} MB)")
    report("memory after both, against after the first", later, first, "MB", 1.05)
    report("memory of a learner, against the limit", (later - empty) / learners, 3, "MB", 1)


async def on_the_defaults(server, baseline):
    """Their clicks never reach the server, so all that it does for them is to send the frames."""
    clients = [await Client.open(server.url) for _ in range(ON_DEFAULTS + 1)]
    message = {"view": "collapse", "frames": ""}
    start = time.perf_counter()
    await clients.pop().patiently(message)
    print(f"    (the first learner's frames took {time.perf_counter() - start:.1f} s to make)")

    async def fetch(client, after):
        await asyncio.sleep(after)
        start = time.perf_counter()
        assert (await client.patiently(message))["blocks"]
        return 1000 * (time.perf_counter() - start)

    waits = await asyncio.gather(*(fetch(c, 10 * n / len(clients)) for n, c in enumerate(clients)))
    name = f"p95 of frames for {ON_DEFAULTS:,}, within 10 s"
    report(name, np.percentile(waits, 95), baseline, "ms", 1)


def main():
    baseline = baseline_p95()
    for measure in (*(partial(with_own_seeds, size) for size in CLASSES), on_the_defaults):
        with widget_serve() as server:
            asyncio.run(measure(server, baseline))
