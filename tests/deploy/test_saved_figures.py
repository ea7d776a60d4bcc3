"""A saved figure, outside the lesson."""

import io
import subprocess

import numpy as np
from PIL import Image, ImageFilter

from tests.figures import FIGURES, save, travel
from tests.servers import panel_serve


def blurred(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(5)), dtype=float)


def test_rsvg_convert_draws_each_figure_as_a_browser_does(visit, new_page, tmp_path):
    viewer, file = new_page(height=1000), tmp_path / "figure.svg"
    with panel_serve() as server:
        learner = visit(server.url)
        for view, names in FIGURES.items():
            travel(learner, f"?view={view}")
            for name in names:
                file.write_text(save(learner, name), encoding="utf-8")
                drawn = blurred(subprocess.check_output(["rsvg-convert", file]))
                viewer.goto(file.as_uri())
                height, width, _ = drawn.shape
                shown = viewer.screenshot(clip={"x": 0, "y": 0, "width": width, "height": height})
                assert drawn[50:].std() > 2, (view, name)
                assert (abs(drawn - blurred(shown)) > 40).mean() < 0.002, (view, name)
