"""Click to paint, in Chromium."""

import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.report import BASELINE, report
from tests.driver import READY
from tests.helpers import command
from tests.servers import chromium, panel_serve, widget_serve

PAINT = Path(__file__).with_name("paint.js").read_text()
COLLAPSE = ["none", "1 layer", "ReLU", "2 layers", "tanh-GELU", "GELU"]


def named(page, role):
    return [page.get_by_role(role, name=name, exact=True) for name in COLLAPSE]


def in_turns(rows, count):
    """Each row's median. Its page takes turns with the others, so a slow minute slows them all."""
    times = [[row[n % len(row)].evaluate(PAINT) for row in rows] for n in range(count + 3)]
    for row in rows:
        row[0].page.close()
    return [median(each) for each in zip(*times[3:], strict=True)]


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        panel_serve(BASELINE) as naive,
        widget_serve() as live,
        chromium() as browser,
    ):

        def opened(url, ready, role="radio"):
            screen = {"width": 1280, "height": 720}
            page = browser.new_page(viewport=screen, reduced_motion="reduce")
            page.goto(url)
            page.wait_for_selector(ready, timeout=120_000)
            return named(page, role)

        command("export", export := Path(folder, "ffn.html"), "--view", "collapse")
        rows = {
            "baseline": opened(naive.url.replace("/app", "/naive_app"), "canvas", "button"),
            "exported": opened(export.as_uri(), READY),
            "live": opened(live.url, "[data-prepared]"),
            "live, with one's own seed": opened(f"{live.url}?seed=7", "[data-prepared]"),
        }
        times = dict(zip(rows, in_turns(list(rows.values()), 36), strict=True))
        baseline = times.pop("baseline")
        for name, time in times.items():
            report(f"collapse, {name}", time, baseline, "ms", 1 / 8)
