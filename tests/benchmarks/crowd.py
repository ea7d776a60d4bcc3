"""30 learners ask for the same slow thing, or each for their own, at the same moment."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.benchmarks.classroom import clicking, seated
from tests.benchmarks.client import Client, baseline_p95
from tests.benchmarks.report import report
from tests.servers import widget_serve

CLASS = 30
# Far apart, since a training also runs the next four seeds.
SEEDS = (str(seed) for seed in range(1000, 999_999, 97))
PROMPTS = (f"In {year} the capital of France was" for year in range(1500, 2000))
LOAD_AND_RUN = """
import sys, time
import ffn_widget
start = time.perf_counter()
ffn_widget.load_model("openai-community/gpt2").run(sys.argv[1])
print(1000 * (time.perf_counter() - start))
"""


async def connected(url, count):
    return [await Client.open(url) for _ in range(count)]


async def together(clients, view, changes):
    """The ms until the last has its answer. None is refused, or `ask` fails."""
    start = time.perf_counter()
    await asyncio.gather(*(client.ask(view, **changes()) for client in clients))
    return 1000 * (time.perf_counter() - start)


async def alone(client, view, changes):
    return median([await together([client], view, changes) for _ in range(5)])


async def open_training(url, count):
    return await together(await connected(url, count), "training", dict)


async def each_their_own(name, clients, others, view, changes):
    """One is timed on an idle server. The class is timed while another class clicks."""
    one, times = await alone(clients[0], view, changes), []

    async def three_times():
        times.extend([await together(clients, view, changes) for _ in range(3)])

    p95, _ = await asyncio.gather(clicking(others, lambda: not times), three_times())
    report(f"{CLASS} {name}, against one", median(times), one, "ms", 25)
    report(f"p95 of {len(others)} others' clicks meanwhile", p95, baseline_p95(), "ms", 1)


async def measure(url, load_and_run):
    clients, others = await connected(url, CLASS), await seated(url, range(CLASS))
    await together(clients, "training", dict)

    def own_seed():
        return {"seed": next(SEEDS)}

    one = await alone(clients[0], "training", own_seed)
    same = median([await together(clients, "training", own_seed().copy) for _ in range(5)])
    print(
        f"    (with the view already open, one new seed for all: {same:.0f} against {one:.0f} ms)"
    )
    await each_their_own("trainings", clients, others, "training", own_seed)

    def own_prompt():
        return {"prompt": next(PROMPTS)}

    await together(clients, "model", dict)
    first = await together(clients[:1], "model", own_prompt)
    report("first prompt, against loading and one run", first, load_and_run, "ms", 2)
    start = time.perf_counter()
    await clients[0].patiently({"view": "model", "values": clients[0].values, "finish": True})
    print(f"    (the reading, not yet on disk, followed in {time.perf_counter() - start:.1f} s)")
    await each_their_own("prompts", clients, others, "model", own_prompt)


def main():
    baseline_p95()
    times = {1: [], CLASS: []}
    for count in (1, CLASS) * 2:
        with widget_serve() as server:
            times[count].append(asyncio.run(open_training(server.url, count)))
    report(f"{CLASS} open Training, against one", min(times[CLASS]), min(times[1]), "ms", 1.5)

    # The first of these also downloads the model, if it is not on disk.
    script = [sys.executable, "-c", LOAD_AND_RUN, next(PROMPTS)]
    load_and_run = min(float(subprocess.check_output(script)) for _ in range(2))
    with (
        tempfile.TemporaryDirectory() as empty,
        widget_serve(env=os.environ | {"HF_ASSETS_CACHE": empty}) as server,
    ):
        asyncio.run(measure(server.url, load_and_run))
