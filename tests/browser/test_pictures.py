"""After any path of clicks, a view's pixels are those of a fresh load of that state."""

import io
import random

import pytest
from PIL import Image, ImageChops

from ffn_widget.views import VIEWS

CANVASES = "canvases => canvases.map((canvas) => canvas.toDataURL())"


def picture(learner):
    page = learner.frame
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(), scrollTo(0, 0)")
    page.wait_for_timeout(900)  # The picture comes to rest.
    stage = Image.open(
        io.BytesIO(page.locator(".view:not([hidden]) .stage").screenshot(animations="disabled"))
    )
    return stage.convert("RGB"), page.locator("canvas:visible").evaluate_all(CANVASES)


def assert_as_if_fresh(learner, visit, **size):
    address = learner.address()
    (stage, canvases), (fresh, fresh_canvases) = picture(learner), picture(visit(address, **size))
    differing = [
        n for n, pair in enumerate(zip(canvases, fresh_canvases, strict=True)) if len({*pair}) > 1
    ]
    assert differing == [], address
    assert stage.size == fresh.size, address
    assert max(high for _, high in ImageChops.difference(stage, fresh).getextrema()) <= 8, address


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.exhaustive
def test_a_random_walk_leaves_no_trace(visit, live, view):
    """An export draws with the same script, from frames that test_export.py compares."""
    learner = visit(f"{live}?view={view}", width=1366, height=768)
    learner.wander(random.Random(view), steps=4 if view == "training" else 8)
    assert_as_if_fresh(learner, visit, width=1366, height=768)


def test_a_row_chosen_earlier_keeps_no_bar(visit, exported):
    learner = visit(f"{exported}?view=tokens", width=1366, height=768)
    for word in ("effort", "moves", "you"):
        learner.choose(word)
        learner.frame.wait_for_timeout(100)
    assert_as_if_fresh(learner, visit, width=1366, height=768)
