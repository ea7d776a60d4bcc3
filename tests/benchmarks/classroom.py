"""200 learners on one process, each changing a control every 2 s, and each answer checked."""

import asyncio
import json
import random
import time
from itertools import count

import numpy as np

from ffn_widget.core.toy import ToyBlock
from tests.benchmarks.client import Client
from tests.benchmarks.report import BASELINE, report
from tests.servers import panel_serve, widget_serve

LEARNERS, INTERVAL, SECONDS = 200, 2, 30
CONTROLS = {
    "activation": ["none", "relu", "gelu", "gelu_tanh"],
    "layers": "12",
    "expansion": "12345678",
    "token": "0123",
}
WORDS = ["Every", "effort", "moves", "you"]


async def learn(client, seed):
    """Each learner has a seed of their own, so nobody gains from another's cached frames."""
    chance, block, times = random.Random(seed), ToyBlock.seeded(seed), []
    rows, start = block.ffn_input(WORDS), time.monotonic() + INTERVAL * chance.random()
    for click in range(SECONDS // INTERVAL):
        await asyncio.sleep(start + click * INTERVAL - time.monotonic())
        name = chance.choice(list(CONTROLS))
        state = client.values | {
            name: chance.choice([v for v in CONTROLS[name] if v != client.values[name]])
        }
        reply, elapsed = await client.ask("collapse", **{name: state[name]})
        ffn = block.ffn(int(state["expansion"]), state["activation"])
        expected = (ffn if state["layers"] == "2" else ffn.collapse())(rows[int(state["token"])])
        assert np.allclose(json.loads(reply["parts"][0])["data output value"], expected, atol=1e-9)
        times.append(elapsed)
    return times


async def finish(client, view, **changes):
    while "waiting" in (reply := (await client.ask(view, **changes))[0]):
        await asyncio.sleep(0.08)
    assert not reply["errors"], reply


async def keep_busy(client, view, name, done):
    """New work as soon as the last is done."""
    for number in count(1000):
        await finish(
            client,
            view,
            **{name: f"{number}" if name == "seed" else f"In {number} the capital of France was"},
        )
        done.append(view)


async def measure(naive, server):
    alone = await Client.open(naive.url.replace("/app", "/naive_app"))
    times = []
    for click in range(33):
        times.append(await alone.click_baseline(click % 2 * 2))
        await asyncio.sleep(0.3)
    baseline = np.percentile(times[3:], 95)

    await (await Client.open(server.url)).ask("collapse")
    empty, clients = server.memory_info().rss, []
    for seed in range(LEARNERS):
        clients.append(await Client.open(server.url))
        await clients[-1].ask("collapse", seed=str(seed))

    async def p95():
        return np.percentile(await asyncio.gather(*map(learn, clients, count())), 95)

    report(f"p95 with {LEARNERS} learners", await p95(), baseline, "ms", 1)
    report(
        "memory of a learner, against the limit",
        (server.memory_info().rss - empty) / LEARNERS / 1e6,
        3,
        "MB",
        1,
    )

    trainer, prompter, done = await Client.open(server.url), await Client.open(server.url), []
    await finish(prompter, "model", prompt="Hello", download="yes")
    busy = [
        asyncio.create_task(keep_busy(trainer, "training", "seed", done)),
        asyncio.create_task(keep_busy(prompter, "model", "prompt", done)),
    ]
    report("p95 while one trains and one runs GPT-2", await p95(), baseline, "ms", 2)
    assert all(task.cancel() for task in busy)
    print(f"  meanwhile: {done.count('training')} trainings, {done.count('model')} prompts")


def main():
    with panel_serve(BASELINE) as naive, widget_serve() as server:
        asyncio.run(measure(naive, server))
