"""The time and size of each homework format, at 200 variants against 20."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import report
from tests.helpers import command


def homework(suffix, variants):
    with tempfile.TemporaryDirectory() as folder:
        file, start = Path(folder, f"week{suffix}"), time.perf_counter()
        command("homework", file, "--variants", variants).check_returncode()
        return time.perf_counter() - start, file.stat().st_size / 1000


def main():
    for suffix in (".xml", ".zip", ".html"):
        tenfold, once = homework(suffix, 200), homework(suffix, 20)
        report(f"time, 200 variants as {suffix}, against 20", tenfold[0], once[0], "s", 10)
        report(f"size, 200 variants as {suffix}, against 20", tenfold[1], once[1], "KB", 10.5)
