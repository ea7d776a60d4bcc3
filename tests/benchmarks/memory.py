"""The memory view in Chromium: a click, and a typed seed or table until its frame is shown."""

import time
from statistics import median

from tests.benchmarks.clicks import COLLAPSE, PAINT
from tests.benchmarks.report import BASELINE, report
from tests.driver import Learner
from tests.servers import chromium, panel_serve

LARGEST = "\n".join(f"key {n}\t{n % 8}" for n in range(1000))
SECOND = 1000  # ms


def main():
    with panel_serve(BASELINE) as naive, panel_serve() as live, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})

        def paint(*targets):
            page.wait_for_timeout(1000)
            return median([targets[n % len(targets)].evaluate(PAINT) for n in range(33)][3:])

        def wait_for(seed):
            field = learner.role("textbox", "Seed")
            field.fill(str(seed))
            start = time.perf_counter()
            field.press("Enter")
            learner.settle()
            return 1000 * (time.perf_counter() - start)

        page.goto(naive.url.replace("/app", "/naive_app"))
        page.wait_for_selector("canvas")
        baseline = paint(*(page.get_by_role("button", name=n, exact=True) for n in COLLAPSE))

        page.goto(f"{live.url}?view=memory&expansion=8")
        learner = Learner(page)
        page.wait_for_selector("[data-prepared]", timeout=120_000)
        toggles = [learner.role("radio", name) for name in ("none", "ReLU", "GELU")]
        report("memory, an activation", paint(*toggles), baseline, "ms", 1 / 5)
        report("a typed seed, GELU at 8×", median(map(wait_for, range(1, 6))), SECOND, "ms", 1)
        learner.type("Your own table", LARGEST)
        report("the same, with 1,000 facts", median(map(wait_for, range(6, 11))), SECOND, "ms", 1)
