"""Taking a guided lesson: the built-in one, and a teacher's own."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from ffn_widget.tour import built_in_tour
from tests.driver import framed
from tests.helpers import ROOT, command
from tests.servers import widget_serve

OWN = ROOT / "tests/tour/lesson.md"
STEP = ".tour article:not([hidden])"
STAGE = ".view:not([hidden]) .stage"
VERDICT = f"{STAGE} .verdict"
PHONE = {"width": 375, "height": 667, "has_touch": True}


@pytest.fixture(scope="module")
def own_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("own") / "lesson.html"
    done = command("export", file, "--lesson", OWN)
    assert done.returncode == 0 and "does not work" not in done.stderr
    return file


def title(learner):
    return learner.frame.locator(f"{STEP} h2").inner_text()


def sees_verdict(learner):
    return learner.frame.locator(VERDICT).is_visible()


def in_sight(learner, selector):
    box = learner.frame.locator(selector).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= learner.frame.viewport_size["height"] + 1


@pytest.mark.exhaustive
def test_the_whole_tour_can_be_taken_on_a_phone(visit, exported):
    learner = visit(exported, **PHONE)
    page = learner.frame
    learner.click("link", "Guided tour")
    for number, step in enumerate(built_in_tour().steps, start=1):
        assert title(learner) == step.title and f"tour={number}" in page.url
        if step.options:
            assert not sees_verdict(learner) and not page.locator(f"{STEP} .result").is_visible()
            assert number >= 4 or page.locator(".nodes text.known").first.is_visible()
            page.locator(f"{STEP} .guesses button").nth(0 if number == 4 else step.right).tap()
        for _ in step.links:
            before = page.locator(STAGE).inner_text()
            page.locator(f"{STEP} a.due").tap()
            learner.settle()
            assert page.locator(STAGE).inner_text() != before
            effect = f"{STAGE} .planes" if number < 4 else VERDICT
            assert in_sight(learner, ".tour") and in_sight(learner, effect), step.title
            assert number >= 4 or "collapse" not in page.locator(STAGE).inner_text()
        assert not page.locator("[data-notice]").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        learner.click("button", "Next")
    assert "You predicted 8 of 9 right" in page.locator(STEP).inner_text()
    assert page.locator(STEP).get_by_role("link").all_inner_texts() == ["Two layers, or one?"]
    learner.click("link", "Two layers, or one?")
    assert "Not so" in page.locator(STEP).inner_text() and "Same output" in learner.slot("verdict")


def test_reload_back_and_leaving_keep_the_step_and_the_prediction(visit, url):
    learner = visit(f"{url}?tour=4")
    page = learner.frame
    assert not page.locator('[data-plot="output_plot"]').is_visible()
    assert page.get_by_role("radiogroup").all_inner_texts() == ["Layers\n2 layers\n1 layer"]
    learner.click("button", "Stay the same")
    learner.click("link", "Merge them")
    page.wait_for_url("**layers=1**")
    shared = visit(page.url)
    assert not sees_verdict(shared) and shared.role("radio", "2 layers").is_checked()

    page.reload()
    learner.settle()
    assert sees_verdict(learner) and learner.role("radio", "1 layer").is_checked()
    learner.click("button", "Next")
    assert title(learner) == "Does width help?" and len(learner.column("hidden")) == 64
    page.go_back()
    page.wait_for_selector(f"{VERDICT}:has-text('552')")
    assert title(learner) == "Two layers, or one?" and learner.role("radio", "1 layer").is_checked()

    learner.click("link", "Activations")
    assert not page.locator(".tour").is_visible() and sees_verdict(learner)
    page.wait_for_url(lambda address: "tour=" not in address)
    learner.click("link", "← Return to the tour, at step 4")
    assert "You predicted it" in page.locator(STEP).inner_text()
    learner.click("button", "All controls")
    assert learner.role("radio", "GELU").is_visible()


def test_a_frame_without_storage_keeps_predictions_and_the_pages_history(course_page, exported):
    page = course_page(
        f'<iframe src="{exported}?tour=4&embed=1" sandbox="allow-scripts" width=700 height=640>'
    )
    learner, entries = framed(page), page.evaluate("history.length")
    learner.click("button", "Change a little")
    learner.click("button", "Next")
    learner.click("button", "Previous")
    with learner.frame.expect_navigation():
        learner.frame.evaluate("location.reload()")
    learner.frame.wait_for_load_state()
    learner.settle()
    assert "Not so" in learner.frame.locator(STEP).inner_text()
    assert page.evaluate("history.length") == entries


def test_a_step_that_does_not_exist_gets_a_notice(visit, exported):
    learner = visit(f"{exported}?tour=99")
    assert "from 1 to 10" in learner.frame.locator("[data-notice]").inner_text()
    assert title(learner) == "One unit"


def test_a_step_can_be_taken_by_keyboard(visit, exported):
    learner = visit(f"{exported}?tour=3")
    page = learner.frame
    learner.role("button", "Next").press("Enter")
    learner.settle()
    assert Axe().run(page).violations_count == 0
    for key in ["Tab"] * 4 + ["Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    learner.settle()
    assert "You predicted it" in page.locator(STEP).inner_text()
    assert learner.role("radio", "1 layer").is_checked()
    assert Axe().run(page).violations_count == 0


def by_hand(learner, source):
    """The hand view's bars are off screen, so they are filled a moment after the rest."""
    learner.frame.evaluate("new Promise((resume) => setTimeout(resume, 200))")
    return learner.column(source).tolist()


def take_own_lesson(learner):
    """The numbers are worked out by hand, from the file's weights."""
    assert title(learner) == "Our network" and by_hand(learner, "output") == [3, 0]
    learner.click("button", "Next")
    assert not learner.frame.locator('[data-slot="forward"]').is_visible()
    assert learner.role("textbox", "x1").is_visible()
    learner.click("button", "One")
    assert by_hand(learner, "hidden") == [5, 0]
    learner.click("link", "x = (1, 2)")
    assert by_hand(learner, "hidden") == [5, 1]
    learner.click("button", "Next")
    assert by_hand(learner, "output") == [3, -2]
    learner.click("button", "Next")
    learner.click("button", "No")
    assert "chase" in learner.slot("input")
    learner.click("button", "Next")
    assert "Different outputs" in learner.slot("verdict") and "chase" in learner.slot("input")
    learner.click("button", "Next")
    summary = learner.frame.locator(STEP)
    assert "2 of 3" in summary.inner_text()
    learner.click("link", "Without ReLU")
    assert by_hand(learner, "output") == [3, -2] and not sees_verdict(learner)
    assert not learner.frame.locator("[data-notice]").is_visible()


def test_a_teachers_lesson_works_in_a_plain_export_on_a_phone(visit, own_file):
    learner = visit(own_file.as_uri(), **PHONE)
    take_own_lesson(learner)
    assert learner.frame.locator("nav .views a").count() == 2


def test_a_teachers_lesson_works_live(visit):
    with widget_serve("--lesson", OWN) as server:
        take_own_lesson(visit(server.url))


def test_a_teachers_lesson_is_presented_with_the_arrow_keys(visit, own_file):
    learner = visit(f"{own_file.as_uri()}?present=1")
    seen = []
    for key in ["ArrowRight"] * 3 + ["ArrowLeft", "PageDown", " ", "ArrowLeft", "PageUp"]:
        learner.frame.keyboard.press(key)
        learner.settle()
        seen.append((title(learner), sees_verdict(learner), by_hand(learner, "input")))
        assert in_sight(learner, ".tour") and in_sight(learner, STAGE)
    asked, shown = ("Another input", False, [3, 1]), ("Another input", True, [3, 1])
    changed = ("Another input", True, [1, 2])
    following, first = ("Without ReLU", False, [3, 1]), ("Our network", True, [1, 1])
    assert seen == [asked, shown, changed, shown, changed, following, shown, first]
