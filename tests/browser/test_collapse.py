import re
from urllib.parse import urlencode

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from ffn_widget.core.toy import ToyBlock
from tests.driver import Learner
from tests.helpers import MARKUP, numbers
from tests.servers import free_port, panel_serve


@pytest.mark.journey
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
    for selector in (".controls", ".picture", ".verdict", ".equation"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    expect(page.locator(".equation mi").first).to_have_css("font-family", re.compile(", math$"))


def test_toggling_the_layers_leaves_the_verdict_in_place_on_a_phone(visit, live):
    learner = visit(f"{live}?activation=none", width=375, height=667)
    before = learner.frame.locator(".verdict").bounding_box()
    learner.choose("1 layer")
    assert learner.frame.locator(".verdict").bounding_box() == pytest.approx(before, abs=1)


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
    assert sum("expansion" in text for text in sent) == 1


# Clicks a radio, and notes at every step of the motion what is drawn, and what the sources hold.
WATCH = """async (radios) => {
    const data = (name) => Bokeh.documents[0].get_model_by_name(name).data, seen = [];
    const note = () => seen.push({
        output: ["end", "top"].flatMap((name) => data("drawn_bars")[name].slice(at(), at() + 8)),
        units: data("drawn_bars").end.length - 16,
        values: ["hidden", "wires"].map((name) => data(name).value.length),
    });
    const at = () => [...data("drawn_bars").left].indexOf(Math.max(...data("drawn_bars").left));
    const source = Bokeh.documents[0].get_model_by_name("drawn_bars");
    note();
    source.properties.data.change.connect(note);
    radios[0].click();
    await new Promise((resume) => setTimeout(resume, 1500));
    source.properties.data.change.disconnect(note);
    return seen;
}"""


def watch(learner, name):
    return learner.role("radio", name).evaluate_all(WATCH)


@pytest.mark.journey
def test_the_fold_moves_the_output_only_with_an_activation(visit, live):
    learner = visit(f"{live}?activation=none")
    learner.frame.emulate_media(reduced_motion="no-preference")
    before, *folding, after = watch(learner, "1 layer")
    assert (before["units"], folding[0]["units"], after["units"]) == (32, 32, 0)
    for moment in (*folding, after):
        assert_allclose(moment["output"], before["output"], atol=1e-9)
        assert moment["values"] == [0, 64]

    learner.choose("GELU")
    moments = np.array([moment["output"] for moment in watch(learner, "2 layers")])
    assert len(np.unique(moments.round(6), axis=0)) > 2
    learner.frame.emulate_media(reduced_motion="reduce")
    assert [moment["units"] for moment in watch(learner, "1 layer")] == [32, 0]


@pytest.mark.journey
def test_each_wire_carries_its_bar_times_its_weight_and_the_table_agrees(visit, url):
    learner, block = visit(f"{url}?activation=relu&expansion=3&token=2"), ToyBlock.seeded(0)
    ffn, x = block.ffn(3, "relu"), block.ffn_input(["Every", "effort", "moves"])[2]
    fans = [x[:, None] * ffn.w1, ffn.trace(x).hidden[:, None] * ffn.w2]
    assert_allclose(learner.column("wires"), np.concatenate(fans, axis=None), atol=1e-5)
    learner.choose("1 layer")
    assert_allclose(learner.column("wires"), (x[:, None] * ffn.collapse().w).ravel(), atol=1e-5)

    cells = learner.role("group", "Output").locator("td:nth-child(2)")
    expect(cells).to_have_count(8)
    assert_allclose(numbers(" ".join(cells.all_inner_texts())), learner.column("output"), atol=1e-5)


@pytest.mark.parametrize("way", ["hover", "tap", "keyboard"])
@pytest.mark.journey
def test_pointing_at_a_unit_shows_its_wires_and_arithmetic(visit, live, way):
    learner = visit(live, has_touch=way == "tap")
    page, units = learner.frame, learner.role("listbox", "Hidden units").get_by_role("option")
    assert (learner.column("drawn_wires", "shade") > 0.2).sum() > 50
    if way == "keyboard":
        learner.role("listbox", "Hidden units").focus()
        for key in [*["ArrowDown"] * 8, "ArrowUp"]:
            page.keyboard.press(key)
    else:
        getattr(units.nth(6), way)()
    learner.settle()
    said = page.locator("[data-explains]:visible").inner_text()
    unit, *factors, bias, pre, value = numbers(said)
    assert unit == 6 and np.dot(factors[::2], factors[1::2]) + bias == pytest.approx(pre, abs=0.02)
    assert [pre, value] == pytest.approx(
        [learner.column("hidden", c)[6] for c in ("pre", "value")], abs=0.005
    )
    assert 8 <= (learner.column("drawn_wires", "shade") > 0.2).sum() <= 16

    learner.role("listbox", "Output").get_by_role("option").nth(2).hover()
    named = re.findall(r"#(\d+)", page.locator("[data-explains]:visible").inner_text())
    brought = learner.column("hidden") * ToyBlock.seeded(0).ffn(4, "gelu").w2[:, 2]
    assert list(map(int, named)) == np.argsort(-abs(brought))[:4].tolist()


def test_a_unit_can_vanish_under_the_pointer(visit, live):
    learner = visit(live)
    learner.role("slider", "Expansion factor").focus()
    learner.frame.locator('[data-unit="hidden 20"]').hover()
    learner.frame.keyboard.press("Home")
    learner.settle()
    assert len(learner.column("wires")) == 128 and learner.frame.locator("[data-fault]").is_hidden()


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
