"""The NumPy engine beside transformers on the same processor."""

import json
import subprocess
import sys
import time
from statistics import median

from tests.benchmarks.report import report
from tests.helpers import ROOT

PYTHONS = {"ours": sys.executable, "transformers": ROOT / ".venv-torch/bin/python"}
TURNS = 21


def started(engine, source):
    script = [PYTHONS[engine], "-m", "tests.benchmarks.one_model", engine, source]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(script, text=True, **pipes)


def turn(process):
    time.sleep(0.3)  # The other engine's threads spin for a moment after their work.
    print(file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def figures(source):
    """The engines take turns, because a shared machine's speed drifts from minute to minute."""
    with started("ours", source) as ours, started("transformers", source) as theirs:
        turns = [(turn(ours), turn(theirs)) for _ in range(TURNS)]
    return [
        {"run": median(each["run"] for each in engine), "memory": engine[-1]["memory"]}
        for engine in zip(*turns, strict=True)
    ]


def main():
    for name, source in {
        "GPT-2": "openai-community/gpt2",
        "SmolLM2": "HuggingFaceTB/SmolLM2-135M",
    }.items():
        ours, theirs = figures(source)
        report(f"{name}, 11 tokens", ours["run"], theirs["run"], "ms", 0.8)
        print(f"    (peak memory: {ours['memory']:.0f} against {theirs['memory']:.0f} MB)")
