"""Click to paint, in Chromium."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from safetensors.numpy import save_file

from ffn_widget.ui.about import about
from ffn_widget.views import VIEWS
from tests.benchmarks.delay import delayed
from tests.benchmarks.report import BASELINE, report
from tests.driver import READY
from tests.helpers import command
from tests.servers import chromium, free_port, panel_serve, widget_serve

PAINT = Path(__file__).with_name("paint.js").read_text()
COLLAPSE = ["none", "1 layer", "ReLU", "2 layers", "tanh-GELU", "GELU"]
TOYS = [view for view in VIEWS if about(view).shows not in ("models", "quiz")]
DELAY = 0.15  # seconds


def largest_network(folder):
    """Of the size of GPT-2 XL's. Each state is computed at its first click, and then remembered."""
    weights = 0.02 * np.random.default_rng(0).standard_normal((6400, 1600), np.float32)
    save_file({"0.weight": weights, "2.weight": weights.T.copy()}, file := Path(folder, "ffn"))
    return file


def named(page, role="radio"):
    return [page.get_by_role(role, name=name, exact=True) for name in COLLAPSE]


def first_choice(page):
    """The first row of buttons, in sight if there is one, from the one after the chosen one."""
    rows = page.locator(".view .control:is(.radio, .chips)")
    shown = rows.filter(visible=True)
    radios = (shown if shown.count() else rows).first.locator("input").all()
    after = 1 + [radio.is_checked() for radio in radios].index(True)
    return radios[after:] + radios[:after]


def in_turns(rows, count):
    """Each row's median. Its page takes turns with the others, so a slow minute slows them all."""
    times = [[row[n % len(row)].evaluate(PAINT) for row in rows] for n in range(count + 3)]
    for row in rows:
        row[0].page.close()
    return [median(each) for each in zip(*times[3:], strict=True)]


def main():
    port, late_port = free_port(), free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        panel_serve(BASELINE) as naive,
        widget_serve("--host", f"localhost:{late_port}", port=port) as live,
        delayed(late_port, port, DELAY) as late,
        widget_serve("--ffn", largest_network(folder)) as own,
        chromium() as browser,
    ):

        def opened(url, prepared=False):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(url)
            page.wait_for_selector("canvas" if "naive" in url else READY, timeout=60_000)
            if prepared:
                page.wait_for_selector("[data-prepared]", timeout=120_000)
            return page

        command("export", export := Path(folder, "ffn.html"))
        collapse = [
            named(opened(naive.url.replace("/app", "/naive_app")), "button"),
            named(opened(export.as_uri())),
            named(opened(f"{live.url}?seed=7", prepared=True)),
            named(opened(own.url)),
        ]
        baseline, *times = in_turns(collapse, 24)
        targets = {"exported": 12, "own seed": 7, "own 1600 → 6400": 3}
        for (name, faster), time in zip(targets.items(), times, strict=True):
            report(f"collapse, {name}", time, baseline, "ms", 1 / faster)
        for view in TOYS:
            pages = [opened(f"{url}?view={view}", prepared=True) for url in (live.url, late)]
            pages.append(opened(f"{export.as_uri()}?view={view}"))
            *times, exported = in_turns(list(map(first_choice, pages)), 16)
            for name, time in zip(("live", "150 ms late"), times, strict=True):
                report(f"{view}, {name}", time, exported, "ms", 1.2)
