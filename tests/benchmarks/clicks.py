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
from tests.driver import Learner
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
        page = browser.new_page(viewport={"width": 1280, "height": 720})

        def paint(targets, count):
            page.wait_for_timeout(1000)
            return median([targets[n % len(targets)].evaluate(PAINT) for n in range(count + 3)][3:])

        def named(names, role="radio"):
            return [page.get_by_role(role, name=name, exact=True) for name in names]

        def opened(url, prepared=False):
            page.goto(url)
            Learner(page)
            if prepared:
                page.wait_for_selector("[data-prepared]", timeout=120_000)

        def collapse(url, prepared=False):
            opened(url, prepared)
            return paint(named(COLLAPSE), 30)

        def first_choice(url, view, prepared=False):
            """Through the view's first row of buttons, from the one after the chosen one."""
            opened(f"{url}?view={view}", prepared)
            rows = page.locator(".view .control:is(.radio, .chips)").filter(visible=True)
            radios = rows.first.locator("input").all()
            after = 1 + [radio.is_checked() for radio in radios].index(True)
            return paint(radios[after:] + radios[:after], 16)

        command("export", export := Path(folder, "ffn.html"))
        page.goto(naive.url.replace("/app", "/naive_app"))
        page.wait_for_selector("canvas")
        baseline = paint(named(COLLAPSE, "button"), 30)
        report("collapse, exported", collapse(export.as_uri()), baseline, "ms", 1 / 12)
        report("collapse, own seed", collapse(f"{live.url}?seed=7", True), baseline, "ms", 1 / 7)
        report("collapse, own 1600 → 6400", collapse(own.url), baseline, "ms", 1 / 3)
        for view in TOYS:
            exported = first_choice(export.as_uri(), view)
            for name, url in {"live": live.url, "150 ms late": late}.items():
                report(f"{view}, {name}", first_choice(url, view, True), exported, "ms", 1.2)
