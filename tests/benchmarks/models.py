"""The NumPy engine beside transformers on the same processor."""

import json
import subprocess
import sys

from tests.benchmarks.report import report
from tests.helpers import ROOT

PYTHONS = {"ours": sys.executable, "transformers": ROOT / ".venv-torch/bin/python"}


def figures(engine, source):
    """The best of two processes, so that the first can warm the disk's cache."""
    script = [PYTHONS[engine], "-m", "tests.benchmarks.one_model", engine, source]
    both = [
        json.loads(subprocess.check_output(script, stderr=subprocess.DEVNULL)) for _ in range(2)
    ]
    return {name: min(each[name] for each in both) for name in both[0]}


def main():
    for name, source in {
        "GPT-2": "openai-community/gpt2",
        "SmolLM2": "HuggingFaceTB/SmolLM2-135M",
    }.items():
        ours, theirs = figures("ours", source), figures("transformers", source)
        report(f"{name}, 11 tokens", ours["run"], theirs["run"], "ms", 0.8)
        print(f"    (peak memory: {ours['memory']:.0f} against {theirs['memory']:.0f} MB)")
