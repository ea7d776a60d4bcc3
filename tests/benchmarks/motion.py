"""How often a second Collapse's picture is painted while it folds and unfolds, in Chromium."""

import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.report import report
from tests.driver import Learner
from tests.helpers import command
from tests.servers import chromium

LEAST = 30  # paints a second
# Clicks, and gives the mean time between the paints of the picture that follow.
BETWEEN_PAINTS = """async (target) => {
    const context = CanvasRenderingContext2D.prototype, { clearRect } = context, paints = new Map();
    context.clearRect = function (...area) {
        paints.set(this, [...(paints.get(this) ?? []), performance.now()]);
        clearRect.apply(this, area);
    };
    target.click();
    await new Promise((resume) => setTimeout(resume, 1000));
    context.clearRect = clearRect;
    const [times] = [...paints.values()].sort((a, b) => b.length - a.length);
    return (times.at(-1) - times[0]) / (times.length - 1);
}"""


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        command("export", export := Path(folder, "ffn.html"), "--view", "collapse")
        for expansion in (4, 8):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            # With no activation no wire is quiet, so there is the most to draw.
            page.goto(f"{export.as_uri()}?activation=none&expansion={expansion}")
            learner = Learner(page)
            toggles = [learner.role("radio", name) for name in ("1 layer", "2 layers")]
            gap = median(toggle.evaluate(BETWEEN_PAINTS) for toggle in 4 * toggles)
            report(f"{expansion}×, {1000 / gap:.0f} paints a second", gap, 1000 / LEAST, "ms", 1)
            page.close()
