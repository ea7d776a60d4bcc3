"""The export's time and size, as usual and at ten times the words or prompts."""

import gzip
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import report
from tests.helpers import command


def export(*flags):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command("export", file := Path(folder, "ffn.html"), *flags).check_returncode()
        return time.perf_counter() - start, len(gzip.compress(file.read_bytes())) / 1000


def prompts(count):
    return ["--view", "model", *(f"--prompt=Week {n} is about" for n in range(count))]


def main():
    report(
        "collapse view gzipped, against the limit", export("--view", "collapse")[1], 600, "KB", 1
    )
    usual = export()
    report("whole lesson gzipped, against the limit", usual[1], 2500, "KB", 1)
    pairs = {
        "40 words, against 4": (export("--sentence", " ".join(f"w{n}" for n in range(40))), usual),
        "10 GPT-2 prompts, against 1": (export(*prompts(10)), export(*prompts(1))),
    }
    for name, (tenfold, once) in pairs.items():
        report(f"time, {name}", tenfold[0], once[0], "s", 10)
        report(f"size, {name}", tenfold[1], once[1], "KB", 10)
