"""Click to paint, in Chromium."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from safetensors.numpy import save_file

from tests.benchmarks.report import BASELINE, report
from tests.driver import Learner
from tests.helpers import command
from tests.servers import chromium, panel_serve, widget_serve

PAINT = Path(__file__).with_name("paint.js").read_text()
COLLAPSE = ["none", "1 layer", "ReLU", "2 layers", "tanh-GELU", "GELU"]
OTHERS = {
    "activations": ["ReLU", "effort", "SiLU", "moves", "GELU", "you"],
    "tokens": ["effort", "ReLU", "moves", "GELU"],
    "gating": ["GeGLU", "effort", "ReGLU", "moves", "SwiGLU", "you"],
    "experts": ["ReLU", "effort", "GELU", "moves"],
    "parameters": ["no QKV", "untied", "off", "tied"],
    "model": ["5", "Jordan", "10", "sport"],
    "code": ["NumPy", "ReLU", "PyTorch", "GELU"],
    "quiz": [
        "Gentle curves, though still no sharp corners",
        "Only what a single layer can, as before",
    ],
}


def largest_network(folder):
    """Of the size of GPT-2 XL's. Each state is computed at its first click, and then remembered."""
    weights = 0.02 * np.random.default_rng(0).standard_normal((6400, 1600), np.float32)
    save_file({"0.weight": weights, "2.weight": weights.T.copy()}, file := Path(folder, "ffn"))
    return file


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        panel_serve(BASELINE) as naive,
        panel_serve() as live,
        widget_serve("--ffn", largest_network(folder)) as own,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 720})

        def clicks(url, names, role="radio"):
            page.goto(url)
            Learner(page) if role == "radio" else page.wait_for_selector("canvas")
            page.wait_for_timeout(1000)
            targets = [page.get_by_role(role, name=name, exact=True) for name in names]
            times = [targets[n % len(names)].evaluate(PAINT) for n in range(33)]
            return median(times[3:])

        command("export", export := Path(folder, "ffn.html"), "--view", "collapse")
        baseline = clicks(naive.url.replace("/app", "/naive_app"), COLLAPSE, "button")
        report("collapse, live", clicks(live.url, COLLAPSE), baseline, "ms", 1 / 8)
        report("collapse, exported", clicks(export.as_uri(), COLLAPSE), baseline, "ms", 1 / 10)
        report("collapse, own 1600 → 6400", clicks(own.url, COLLAPSE), baseline, "ms", 1 / 3)
        for view, names in OTHERS.items():
            report(f"{view}, live", clicks(f"{live.url}?view={view}", names), baseline, "ms", 1 / 3)
