"""The NumPy engine beside transformers on the same processor."""

import json
import subprocess
import sys
import time

from tests.benchmarks.report import report
from tests.helpers import ROOT

PYTHONS = {"ours": sys.executable, "transformers": ROOT / ".venv-torch/bin/python"}


def figures(engine, source):
    """The best of two processes, so that the first can warm the disk's cache."""
    script = [PYTHONS[engine], "-m", "tests.benchmarks.one_model", engine, source]
    both = [
        json.loads(subprocess.check_output([*script, str(time.time())], stderr=subprocess.DEVNULL))
        for _ in range(2)
    ]
    return {name: min(each[name] for each in both) for name in both[0]}


def main():
    for name, source in {
        "GPT-2": "openai-community/gpt2",
        "SmolLM2": "HuggingFaceTB/SmolLM2-135M",
    }.items():
        ours, theirs = figures("ours", source), figures("transformers", source)
        for tokens in (11, 64):
            full = f"full {tokens}"
            report(f"{name}, {tokens} tokens", ours[full], theirs[f"last {tokens}"], "ms", 0.8)
            print(f"    (transformers without logits_to_keep=1: {theirs[full]:.1f} ms)")
            if name == "GPT-2":
                report(
                    f"{name}, {tokens} tokens, edit in block 9",
                    ours[f"edit {tokens}"],
                    theirs[full],
                    "ms",
                    0.4,
                )
        for task, most in {"contributions": 1.5, "rewrite with five controls": 10}.items():
            report(f"{name}, {task}", ours[task], ours["plain run"], "ms", most)
        report(f"{name}, start to first prediction", ours["start"], theirs["start"], "s", 0.4)
        report(f"{name}, peak memory", ours["memory"], theirs["memory"], "MB", 1)
