from urllib.parse import urlencode

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from ffn_widget.core.toy import ToyBlock
from tests.driver import Learner
from tests.helpers import MARKUP
from tests.servers import free_port, panel_serve


def test_two_layers_collapse_on_a_sentence_of_ones_own(visit, live):
    learner = visit(live)
    learner.type("Sentence", "Small steps add up quickly")
    learner.choose("steps", "none")
    assert_allclose(
        learner.column("input"), ToyBlock.seeded(0).ffn_input(["Small", "steps"])[1], atol=1e-9
    )
    for expansion in (1, 3, 8):
        learner.slide("Expansion factor", expansion)
        assert learner.gap() < 1e-9
    learner.choose("GELU")
    assert learner.gap() > 0.05


def test_the_first_screen_holds_the_controls_plots_and_verdict(visit, url):
    page = visit(url).frame
    for selector in (".controls", ".flow", ".verdict", ".equation"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)


def test_toggling_the_layers_leaves_the_verdict_in_place_on_a_phone(visit, url):
    learner = visit(f"{url}?activation=none", width=375, height=667)
    before = learner.frame.locator(".verdict").bounding_box()
    learner.choose("1 layer")
    assert learner.frame.locator(".verdict").bounding_box() == pytest.approx(before, abs=1)


def test_equations_are_set_in_the_math_font(visit, url):
    expect(visit(url).frame.locator(".equation mi").first).to_have_css("font-family", "math")


def test_a_link_restores_the_state_without_history_or_a_flash(visit, live):
    learner = visit(live)
    entries = learner.frame.evaluate("history.length")
    learner.type("Sentence", "Crème & café = 100% good?")
    learner.choose("café", "ReLU")
    learner.frame.wait_for_url("**activation=relu**")
    assert learner.frame.evaluate("history.length") == entries
    other = visit(learner.frame.url)
    assert_allclose(other.column("output"), learner.column("output"))
    served = other.frame.request.get(learner.frame.url).text()
    assert "Every effort" not in served
    expect(visit(live).role("radio", "GELU")).to_be_checked()  # Another visitor has their own.


def test_bad_parameters_get_defaults_and_a_notice(visit, url):
    learner = visit(f"{url}?expansion=9999&activation=banana&layers=1%20Layer")
    for words in ("9999", "from 1 to 8", "banana", "tanh-GELU"):
        expect(learner.frame.locator("[data-notice]")).to_contain_text(words)
    expect(learner.role("radio", "1 layer")).to_be_checked()
    expect(learner.role("slider", "Expansion factor")).to_have_value("4")
    expect(visit(f"{url}?activation=tanh-GELU").role("radio", "tanh-GELU")).to_be_checked()


def test_a_bad_row_is_explained_in_place_and_loses_nothing(visit, live):
    learner = visit(live)
    learner.type("Your own row", "tensor([1, −2, 3, 4, 5, 6, 7, 8])")
    learner.type("Your own row", "1 2 nan")
    expect(learner.frame.locator('[data-setting="row"] .message')).to_contain_text("not a number")
    expect(learner.role("textbox", "Your own row")).to_have_value("1 2 nan")
    learner.type("Sentence", " ")
    assert learner.column("input").tolist() == [1, -2, 3, 4, 5, 6, 7, 8]
    learner.click("button", "Reset")
    assert_allclose(learner.column("input"), visit(live).column("input"))


def test_markup_stays_text_in_the_page_the_snippet_and_the_download(visit, live, tmp_path):
    learner = visit(
        f"{live}?{urlencode({'sentence': MARKUP, 'activation': 'relu', 'seed': MARKUP})}"
    )
    learner.click("button", "Share")
    assert learner.role("textbox", "This view on your own page").input_value().count("<") == 2
    with learner.frame.expect_download() as download:
        learner.click("button", "Download this view")
    download.value.save_as(tmp_path / "view.html")
    for each in (learner, visit((tmp_path / "view.html").as_uri())):
        expect(each.role("radio", MARKUP)).to_be_checked()
        expect(each.role("radio", "ReLU")).to_be_checked()
        assert each.frame.evaluate("window.hacked") is None


def test_a_fast_drag_skips_stale_frames_and_ends_on_the_last(new_page, live):
    page, sent = new_page(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(str(text))))
    page.goto(f"{live}?seed=3")
    learner = Learner(page)
    learner.role("slider", "Expansion factor").evaluate("""slider => {
        for (let i = 0; i < 200; i++) {
            slider.value = 1 + i % 7;
            slider.dispatchEvent(new Event("input"));
        }
        slider.value = 8;
        slider.dispatchEvent(new Event("input"));
    }""")
    learner.settle()
    assert len(learner.column("hidden")) == 64
    assert sum("expansion" in text for text in sent) == 2


@pytest.mark.parametrize("touch", [False, True])
def test_pointing_at_a_unit_shows_its_arithmetic(visit, url, touch):
    learner = visit(url, has_touch=touch)
    plot = learner.frame.locator('[data-plot="hidden_plot"]')
    (plot.tap if touch else plot.hover)()
    tip = learner.frame.locator(".bk-tooltip-content", has_text="Unit")
    unit = int(tip.inner_text().split()[1])
    assert f"{learner.column('hidden', 'pre')[unit]:.3f}" in tip.inner_text()


def test_the_numbers_are_the_plots(visit, url):
    learner = visit(url)
    learner.frame.get_by_text("Show the numbers").click()
    learner.choose("ReLU")
    cells = learner.role("group", "Output").locator("td:nth-child(2)").all_inner_texts()
    assert_allclose(
        [float(c.replace("−", "-")) for c in cells], learner.column("output"), atol=1e-5
    )


def test_losing_the_server_disables_the_controls_and_reloading_restores_them(visit):
    port = free_port()
    with panel_serve(port=port) as server:
        learner = visit(server.url)
        learner.choose("ReLU")
        learner.frame.wait_for_url("**activation=relu**")
    expect(learner.frame.get_by_text("connection to the server is lost")).to_be_visible()
    expect(learner.role("radio", "1 layer")).to_be_disabled()
    with panel_serve(port=port):
        with learner.frame.expect_navigation():
            learner.role("button", "Reload").click()
        learner.settle()
        expect(learner.role("radio", "ReLU")).to_be_checked()
        learner.see_the_collapse()
