"""The element in slides, beside another Bokeh, under a strict policy, and on paper."""

import io
import re
import shutil

import numpy as np
import pytest
from bokeh.embed import components
from bokeh.models import Slider
from bokeh.resources import Resources
from PIL import Image
from playwright.sync_api import expect

from tests.driver import Learner
from tests.elements import Element, recipe
from tests.helpers import ROOT, command
from tests.servers import static_site

SCRIPT = '<script src="ffn/ffn-widget.js"></script>'
CURVES = '<ffn-widget view="activations" figure="curves"></ffn-widget>'
TABLE = '<ffn-widget view="memory" figure="table"></ffn-widget>'
SHARES = '<ffn-widget view="prediction" figure="shares"></ffn-widget>'
POLICY = """<meta http-equiv="Content-Security-Policy" content="default-src 'self'">"""
# Where the unit with the largest z is drawn, as shares of its plot's width and height.
_LAST_UNIT = """(host) => {
    const view = host.constructor.Bokeh.index.roots.find((v) => v.model.name === "value_plot");
    const { pre, value } = view.model.document.get_model_by_name("units").data;
    const unit = pre.indexOf(Math.max(...pre));
    const [x, y] = [view.frame.x_scale.compute(pre[unit]), view.frame.y_scale.compute(value[unit])];
    return [unit, x / view.bbox.width, y / view.bbox.height];
}"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    views = ("collapse", "activations", "memory", "prediction", "model")
    result = command("export", f"{folder}/ffn/", *(f"--view={name}" for name in views))
    assert result.returncode == 0, result.stderr
    shutil.copytree(ROOT / "node_modules/reveal.js/dist", folder / "dist")
    with static_site(folder) as url:
        yield folder, url


@pytest.fixture
def host(course, new_page):
    folder, url = course

    def open_page(html, name="page.html", **screen):
        (folder / name).write_text(f'<!DOCTYPE html><meta charset="utf-8">{html}', "utf-8")
        (page := new_page(**screen)).goto(f"{url}/{name}")
        return page

    return open_page


def pixels(locator):
    return np.array(Image.open(io.BytesIO(locator.screenshot(animations="disabled"))))


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (700, 500)])
def test_the_deck_recipe_fits_and_hits_at_any_scale(host, width, height):
    more = f"<section>{CURVES}</section><section><h2>A tall one</h2>{TABLE}</section>"
    deck = recipe("html", "Reveal").replace("</section>", f"</section>{more}")
    page = host(deck, width=width, height=height)
    (first := Element(page)).see_the_collapse()
    first.choose("2 layers")
    first.host.locator('[data-unit="hidden 10"]').click()
    expect(first.host.locator("[data-full-size]")).to_have_attribute(
        "href", re.compile("marked=10")
    )
    first.host.get_by_role("radio", name="2 layers").focus()
    for number in (1, 2):
        page.keyboard.press("PageDown")  # The focus is on one of the figure's controls.
        page.wait_for_function(f"Reveal.getIndices().h == {number}")
        page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
        figure = Element(page, number)
        if number == 1:
            plot = figure.host.locator("[data-plot=value_plot]")
            box = plot.bounding_box()
            assert plot.locator("canvas").first.bounding_box() == pytest.approx(box, abs=2)
            unit, across, down = figure.host.evaluate(_LAST_UNIT)
            x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
            page.mouse.move(x, y)
            expect(page.locator(".bk-Tooltip")).to_contain_text(f"Unit {unit}:")
            tip = page.locator(".bk-Tooltip").bounding_box()
            assert tip["x"] < x < tip["x"] + tip["width"] and abs(tip["y"] - y) < tip["height"] + 20
    page.wait_for_timeout(200)
    box = figure.host.locator(".lesson").bounding_box()
    assert box["y"] > 0 and box["y"] + box["height"] <= height
    assert first.host.get_by_role(
        "radio", name="GELU", exact=True, include_hidden=True
    ).is_checked()


@pytest.mark.parametrize("is_ours_first", [True, False])
def test_a_hosts_own_bokeh_draws_whichever_loads_first(host, is_ours_first):
    library = Resources(mode="inline", components=["bokeh", "bokeh-widgets"]).js_raw
    script, div = components(Slider(start=0, end=9, value=3, title="Theirs"), wrap_script=False)

    def add_theirs():
        for code in (*library, script):
            page.add_script_tag(content=code)

    page = host(div + CURVES)
    if not is_ours_first:
        add_theirs()
    page.add_script_tag(url="ffn/ffn-widget.js")
    figure = Element(page)
    if is_ours_first:
        assert page.evaluate("typeof Bokeh") == "undefined"
        add_theirs()
    expect(page.locator(".bk-Slider")).to_contain_text("Theirs")
    assert page.evaluate("Bokeh[Bokeh.version] === Bokeh && Bokeh.documents.length") == 1
    figure.choose("ReLU")
    assert figure.column("chosen").min() == 0


def test_a_strict_policy_changes_no_pixel(host, course):
    figures = SCRIPT + CURVES + SHARES + TABLE
    pages = [host(figures), host(POLICY + figures)]
    for number in range(3):
        free, strict = (Element(page, number) for page in pages)
        assert np.array_equal(pixels(free.host), pixels(strict.host))
    # Firefox forgets a style that it refuses, so nothing may be refused and then mended.
    assert [each.location for each in pages[1].console_messages() if "Security" in each.text] == []
    index = (course[0] / "ffn/index.html").read_text("utf-8").replace("<head>", f"<head>{POLICY}")
    Learner(host(index, "ffn/strict.html")).see_the_collapse()


def test_a_chapter_prints_its_far_figures_without_being_scrolled(host):
    page = host(f'{SCRIPT}<p style="height: 6000px"></p>{CURVES}{TABLE}')
    expect(page.locator(".room:not([aria-busy])")).to_have_count(2)
    assert page.evaluate("scrollY") == 0
    page.emulate_media(media="print")
    expect(page.locator("[data-state=recalled]").first).to_have_css("print-color-adjust", "exact")
    # The paper is narrower than the screen, and Bokeh has no time to answer that.
    widths = page.locator("[data-plot=value_plot] canvas").first.evaluate(
        "(canvas) => [(document.body.style.width = '500px'), `${canvas.offsetWidth}px`]"
    )
    assert widths == ["500px", "500px"]


def test_a_figure_returns_with_its_view_and_recordings_come_only_with_theirs(host, course):
    def fetched():
        urls = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
        files = (
            course[0] / url.removeprefix(f"{course[1]}/") for url in urls if "ffn-parts" in url
        )
        return sum(file.stat().st_size for file in files)

    figure = Element(page := host(SCRIPT + SHARES))
    before, text = fetched(), figure.host.locator(".lesson").inner_text()
    figure.host.locator('a[href*="view=model"]:visible').first.click()
    figure.settle()
    expect(figure.host.locator(".view.model .verdict").first).to_be_visible()
    assert fetched() - before > 500_000  # The Model view's recordings came only now.
    figure.host.locator(".back a").click()
    expect(figure.host.locator(".lesson.alone .view.prediction")).to_be_visible()
    assert figure.host.locator(".lesson").inner_text() == text


def test_a_site_whose_views_have_no_plot_opens(host, course):
    assert command("export", f"{course[0]}/quiz/", "--view=quiz").returncode == 0
    figure = Element(host('<script src="quiz/ffn-widget.js"></script><ffn-widget></ffn-widget>'))
    expect(figure.host.get_by_role("radio").first).to_be_visible()


def test_an_author_chooses_the_controls(host):
    def offered():
        boxes = figure.host.locator("[data-setting]:visible")
        return boxes.evaluate_all("(all) => all.map((each) => each.dataset.setting)")

    figure = Element(host(f'{SCRIPT}<ffn-widget settings="Activation, layers"></ffn-widget>'))
    assert offered() == ["activation", "layers"]
    figure.see_the_collapse()
    figure.set(figure="weights", settings="token")
    assert offered() == ["token"]
    figure.set(settings="none")
    assert offered() == []
    figure.set(settings="layers,banana")
    expect(figure.host.locator("[data-notice]")).to_contain_text("no control for “banana”")

    figure.set(view="activations", figure="curves", settings="none", compare="relu-gelu")
    expect(figure.host.locator(".legend:visible")).to_contain_text("GELU")
    assert offered() == [] and "SiLU" not in figure.host.locator(".lesson").inner_text()
    drawn = """(host) => [...host.constructor.Bokeh.documents[0].all_models]
        .filter((each) => each.name?.endsWith("value_line") && each.visible)
        .map((each) => each.name)"""
    assert sorted(figure.host.evaluate(drawn)) == ["gelu_value_line", "relu_value_line"]
