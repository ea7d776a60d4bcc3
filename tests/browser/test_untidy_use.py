"""Fingers, half-typed fields, Back and Forward: no choice and no click is lost."""

import os
import socket

import pytest
from playwright.sync_api import expect

from tests.driver import LATE_REPLIES, Learner, framed
from tests.servers import free_port, panel_serve, widget_serve

PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}
COPY_AT_ONCE = """button => {
    button.focus();
    button.click();
    return button.getRootNode().querySelector("#share-link").value;
}"""


def test_a_tap_on_a_scrolled_page_shows_a_units_arithmetic_until_the_next_tap(visit, url):
    learner = visit(url, **PHONE)
    page, tip = learner.frame, learner.frame.locator("[data-explains=hidden]")
    page.evaluate("scrollTo(0, 200)")
    page.locator('[data-unit="hidden 16"]').tap()
    expect(tip).to_be_visible()
    learner.settle()
    unit = tip.inner_text().split()[1]
    expect(learner.role("combobox", "Marked unit")).to_have_value(unit)
    page.locator(".equation").tap()
    expect(tip).to_be_hidden()
    page.locator(".weights").scroll_into_view_if_needed()
    page.wait_for_function("Bokeh.documents[0].get_model_by_name('marked_weights').data.x.length")
    assert learner.column("marked_weights", "x").tolist() == [20 + int(unit)] * 2


@pytest.mark.parametrize("size", [{}, PHONE], ids=["laptop", "phone"])
def test_a_field_shares_the_screen_with_what_it_changes(visit, live, size):
    learner = visit(live, **size)
    for name, text in [("Sentence", "a b c"), ("Your own row", "1 2 3 4 5 6 7 8"), ("Seed", "3")]:
        learner.frame.evaluate("scrollTo(0, 0)")
        learner.type(name, text)
        expect(learner.role("textbox", name)).to_be_in_viewport(ratio=1)
        expect(learner.frame.locator('[data-plot="network_plot"]')).to_be_in_viewport(ratio=1)


def test_a_slow_click_after_typing_still_acts(visit, live):
    learner = visit(live)
    sentence, seed = learner.role("textbox", "Sentence"), learner.role("textbox", "Seed")
    for button in ("New weights", "Reset"):
        sentence.fill(f"{button} and so many more words that their chips need another line " * 3)
        learner.role("button", button).click(delay=500)
        learner.settle()
        assert (seed.input_value() == "0") == (button == "Reset")
        assert sentence.input_value().startswith("Every" if button == "Reset" else button)
    sentence.fill("Kept words")
    learner.go("activations")
    expect(learner.role("radio", "Kept")).to_be_visible()


@pytest.mark.journey
def test_what_was_typed_outlives_a_reload_a_preset_and_the_tour(visit, live):
    learner = visit(f"{live}?view=hand", **PHONE)
    page, weight = learner.frame, learner.role("textbox", "W₁ row 1, column 1")
    learner.type("W₁ row 1, column 1", "7")
    page.reload()
    learner.settle()
    learner.type("W₁ row 2, column 1", "3")  # It keeps the focus while the matrix grows.
    learner.role("combobox", "Start from").select_option("abs")
    expect(page.locator("[data-undo]")).to_be_in_viewport(ratio=1)
    assert page.locator("[data-undo]").evaluate("e => getComputedStyle(e).position") == "static"
    learner.click("button", "Bring it back")
    assert weight.input_value() == "7" and page.locator("[data-undo]").is_hidden()

    learner.go("collapse")
    learner.type("Your own row", "1 2 3 4 5 6 7 8")
    learner.go("activations")
    learner.click("link", "Guided tour")
    for _ in range(3):
        learner.click("button", "Next")
    expect(learner.role("radio", "1 layer")).to_be_disabled()  # It would show the answer.
    learner.click("button", "Leave")
    assert "Same output" not in learner.slot("verdict")
    assert learner.column("input").tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
    learner.go("hand")
    assert weight.input_value() == "7"


def test_back_keeps_the_language_in_the_address(visit, live):
    learner = visit(live)
    learner.go("hand")
    with learner.frame.expect_navigation():
        learner.role("combobox", "Language").select_option("es")
    learner.settle()
    learner.back()
    assert {"view": "collapse", "lang": "es"}.items() <= learner.choices().items()


def test_on_a_slow_line_a_refused_number_leaves_no_digit_and_a_link_has_the_last_edit(
    new_page, live
):
    page = new_page()
    page.add_init_script(LATE_REPLIES)
    page.goto(f"{live}?view=hand")
    learner = Learner(page)
    learner.click("button", "Share")
    learner.role("textbox", "W₁ row 1, column 1").focus()
    page.keyboard.type("1500\n")
    learner.settle()
    assert learner.choices()["w1"] == "2;1"
    page.keyboard.press("Escape")
    learner.go("collapse")
    learner.role("textbox", "Sentence").fill("My last words")
    copied = learner.role("button", "Copy link").evaluate(COPY_AT_ONCE)
    assert "sentence=My+last+words" in copied


def test_back_while_the_server_is_down_is_taken_after_the_reload(visit):
    port = free_port()
    with panel_serve(port=port) as server:
        learner = visit(server.url)
        learner.type("Seed", "5")  # No stored frame can answer for it.
        learner.go("hand")
    expect(learner.frame.get_by_text("connection to the server is lost")).to_be_visible()
    learner.frame.go_back()
    with panel_serve(port=port):
        with learner.frame.expect_navigation():
            learner.role("button", "Reload").click()
        learner.settle()
        expect(learner.frame.locator(".view.collapse")).to_be_visible()
        assert {"view": "collapse", "seed": "5"}.items() <= learner.choices().items()


def test_in_a_frame_reset_gives_the_teachers_state_and_history_is_untouched(course_page, url):
    page = course_page(
        f'<iframe src="{url}?activation=none&expansion=2" width="900" height="600"></iframe>'
    )
    learner = framed(page)
    learner.choose("ReLU")
    learner.go("activations")
    learner.go("collapse")
    learner.click("button", "Reset")
    expect(learner.role("radio", "none")).to_be_checked()
    assert len(learner.column("hidden")) == 16 and page.evaluate("history.length") == 2


@pytest.mark.exhaustive
def test_a_downloaded_lesson_keeps_the_choices_of_every_view(visit, live, tmp_path):
    learner = visit(live)
    learner.choose("ReLU", "1 layer")
    learner.go("parameters")
    learner.click("button", "Share")
    with learner.frame.expect_download(timeout=600_000) as download:
        learner.click("button", "Download the whole lesson")
    download.value.save_as(tmp_path / "lesson.html")
    learner = visit((tmp_path / "lesson.html").as_uri())
    learner.go("collapse")
    for name in ("ReLU", "1 layer"):
        expect(learner.role("radio", name)).to_be_checked()


def test_the_chosen_chip_is_in_sight(visit, live):
    words = "+".join(f"lengthy{n}" for n in range(13))
    query = f"view=tokens&embed=1&sentence={words}&token=11"
    learner = visit(f"{live}?{query}", width=700, height=500)
    expect(learner.role("radio", "lengthy11")).to_be_in_viewport(ratio=0.9)


def test_a_sandbox_says_why_nothing_opens_or_downloads(course_page, exported):
    attributes = 'width="700" height="700" sandbox="allow-scripts"'
    learner = framed(
        course_page(f'<iframe src="{exported}?view=code&embed=1" {attributes}></iframe>')
    )
    learner.click("button", "Download")
    expect(learner.frame.get_by_text("forbids downloads")).to_be_visible()
    learner.choose("NumPy")
    expect(learner.frame.get_by_text("forbids downloads")).to_be_hidden()
    learner.click("link", "Open full size ↗")
    expect(learner.frame.get_by_text("forbids new tabs")).to_be_visible()


def test_a_hub_that_never_answers_can_be_cancelled_and_a_lost_server_ends_the_wait(visit, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub_at = f"http://127.0.0.1:{hub.getsockname()[1]}"
        silent = {
            "HF_ENDPOINT": hub_at,
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_ETAG_TIMEOUT": "600",
        }
        with widget_serve(env=os.environ | silent) as server:
            learner = visit(f"{server.url}?view=model")
            prompt, progress = (
                learner.role("textbox", "Your own prompt"),
                learner.role("button", "Cancel"),
            )
            prompt.fill("Hello")
            prompt.press("Enter")
            progress.click()
            learner.choose("5")
            assert "0.2%" in learner.slot("verdict") and prompt.input_value() == "Hello"
            prompt.press("Enter")
            expect(progress).to_be_visible()
    expect(learner.frame.get_by_text("connection to the server is lost")).to_be_visible()
    expect(progress).to_be_hidden()
