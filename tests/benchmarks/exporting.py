"""An export's time, and its size against its limit."""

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


def main():
    for name, flags, limit in (("Collapse", ["--view", "collapse"], 600), ("all views", [], 2500)):
        seconds, size = export(*flags)
        report(f"{name}, gzipped, in {seconds:.0f} s", size, limit, "KB", 1)
