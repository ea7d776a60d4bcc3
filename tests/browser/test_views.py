import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ffn_widget.views import VIEWS
from tests.helpers import cases

WCAG = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}


@pytest.mark.parametrize(
    ("way", "theme", "width"), [("live", "light", 1280), ("exported", "dark", 360)]
)
@pytest.mark.exhaustive
def test_every_view_passes_axe_and_fits_the_width(visit, request, way, theme, width):
    learner = visit(request.getfixturevalue(way), color_scheme=theme, width=width)
    learner.click("button", "Share")
    for view in VIEWS:
        learner.go(view)
        learner.unfold(only=":not(.numbers)")
        assert learner.frame.evaluate("document.documentElement.scrollWidth") == width, view
        results = Axe().run(learner.frame, options=WCAG)
        assert results.response["passes"]
        assert results.response["violations"] == [], view


def test_the_collapse_can_be_seen_by_keyboard_alone(visit, url):
    learner = visit(url)
    for _ in range(20):
        learner.frame.keyboard.press("Tab")
        if learner.frame.locator("[type=radio]:focus").count():
            break
    keys = ["ArrowLeft"] * 2 + ["Tab", "ArrowRight", "Tab", "End"]
    for key in keys:
        learner.frame.keyboard.press(key)
        learner.settle()
    expect(learner.role("radio", "1 layer")).to_be_checked()
    verdict = learner.frame.get_by_role("status").filter(has_text="Same output")
    expect(verdict).to_contain_text("1,096")


def test_a_swipe_that_starts_on_a_plot_scrolls_the_page(visit, url):
    page = visit(url, width=360, height=667, has_touch=True, is_mobile=True).frame
    box = page.locator('[data-plot="network_plot"]').bounding_box()
    session = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
        point = {"x": box["x"] + 100, "y": box["y"] + 80 - 25 * step}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("scrollY > 100")


def test_views_share_their_settings_and_link_to_the_next(visit, url):
    learner = visit(f"{url}?activation=relu&expansion=2")
    learner.go("hand")
    learner.go_on()
    assert len(learner.column("units")) == 16
    learner.go("tokens")
    expect(learner.role("radio", "ReLU")).to_be_checked()


def test_training_plays_pauses_steps_and_resets(visit, url):
    learner = visit(f"{url}?view=training")
    learner.click("button", "Reset to 0")
    assert "Untrained" in learner.slot("verdict")
    learner.click("button", "Step")
    assert "After 1 step" in learner.slot("verdict")
    learner.click("button", "Play")
    expect(learner.frame.locator('[data-slot="verdict"]')).not_to_contain_text("After 1 step,")
    learner.click("button", "Pause")
    paused = learner.slot("verdict")
    learner.frame.wait_for_timeout(900)
    assert learner.slot("verdict") == paused


def test_quiz_answers_survive_a_look_at_another_view(visit, url):
    learner = visit(f"{url}?view=quiz&token=3")
    learner.choose("Gentle curves, though still no sharp corners")
    learner.frame.locator(".feedback a").click()
    learner.settle()
    expect(learner.role("radio", "none")).to_be_checked()
    expect(learner.role("radio", "Every")).to_be_checked()  # The link shows its own state.
    learner.click("link", "← Back to Quiz")
    assert "cannot curve" in learner.slot("q1")


def test_a_config_can_be_uploaded(visit, live):
    case, learner = cases("parameters")[-1], visit(f"{live}?view=parameters")
    file = {"name": "config.json", "mimeType": "application/json"}
    upload = learner.frame.locator("[type=file]")
    upload.set_input_files({**file, "buffer": json.dumps(case["config"]).encode("utf-16")})
    expect(learner.frame.locator(".verdict")).to_contain_text(f"{case['total']:,}")
    upload.set_input_files({**file, "buffer": b" " * 500_000})
    expect(learner.frame.locator(".message")).to_contain_text("100 KB")
