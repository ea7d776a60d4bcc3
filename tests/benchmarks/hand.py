"""The hand view in Chromium: from a change to its paint, and from a drag to its last frame."""

from statistics import median

from tests.benchmarks.clicks import COLLAPSE, PAINT
from tests.benchmarks.report import BASELINE, report
from tests.driver import Learner
from tests.servers import chromium, panel_serve

# paint.js clicks its target. This makes a click on a cell raise it, by a new amount each time.
RAISE_ON_CLICK = """(cell) => cell.addEventListener("click", () =>
    cell.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp", shiftKey: true })))"""
# Sixty places at once. Were they queued, the last would wait for all the others.
DRAG_ON_CLICK = """(plane) => {
    let turn = 0;
    plane.setPointerCapture = () => {};
    plane.click = () => {
        const { left, top, width } = plane.querySelector("[data-window]").getBoundingClientRect();
        const clientY = top + (++turn * width) / 40;
        const send = (type, step) => plane.dispatchEvent(new PointerEvent(type,
            { bubbles: true, clientX: left + (step * width) / 60, clientY }));
        send("pointerdown", 0);
        for (let step = 1; step <= 60; step++) send("pointermove", step);
        send("pointerup", 60);
    };
}"""


def main():
    with panel_serve(BASELINE) as naive, panel_serve() as live, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})

        def paint(*targets):
            page.wait_for_timeout(1000)
            return median([targets[n % len(targets)].evaluate(PAINT) for n in range(33)][3:])

        page.goto(naive.url.replace("/app", "/naive_app"))
        page.wait_for_selector("canvas")
        baseline = paint(*(page.get_by_role("button", name=n, exact=True) for n in COLLAPSE))

        page.goto(f"{live.url}?view=hand&preset=bump")
        learner = Learner(page)
        page.wait_for_selector("[data-prepared]", timeout=120_000)
        toggles = [learner.role("radio", name) for name in ("none", "GELU", "ReLU")]
        report("hand, an activation", paint(*toggles), baseline, "ms", 1 / 8)
        cell, plane = learner.role("textbox", "W₁ row 2, column 1"), page.locator("[data-drag]")
        cell.evaluate(RAISE_ON_CLICK)
        report("hand, a weight", paint(cell), baseline, "ms", 1 / 8)
        plane.evaluate(DRAG_ON_CLICK)
        report("hand, a drag through 60 places", paint(plane), baseline, "ms", 1 / 8)
