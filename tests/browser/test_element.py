"""An exported site, and its element on a page of another origin."""

import gzip
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from numpy.testing import assert_array_equal
from playwright.sync_api import expect

from tests.driver import Learner, framed
from tests.elements import Element
from tests.figures import open_share
from tests.helpers import MARKUP, Shown, command
from tests.servers import static_site

OUTPUT = '<ffn-widget view="collapse" figure="output" activation="none"></ffn-widget>'
BOKEH = 'customElements.get("ffn-widget").Bokeh'
HOSTILE = """html { font-size: 62.5% } body { --plot: 5px; --ink: red; text-align: right }
    * { letter-spacing: 3px; line-height: 3; text-transform: uppercase }
    label, div { padding: 30px }"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "week 3"
    result = command("export", f"{folder}/", "--view", "collapse", "--view", "tokens", "--seed", 3)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def site(folder):
    with static_site(folder.parent) as url:
        yield f"{url}/week%203"


@pytest.fixture
def chapter(course_page, site):
    """With no charset, so the page is not read as UTF-8."""
    script = f'<script src="{site}/ffn-widget.js"></script>'
    return lambda body, **options: course_page(script + body, **options)


def output(**settings):
    return Shown("collapse", seed=3, **settings).column("output")


def fetched(page, folder):
    """The gzipped size of each of the site's files that the page has loaded."""
    urls = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    names = [urlsplit(url).path.partition("week%203/")[2] for url in urls if "week" in url]
    assert len(names) == len(set(names))
    return {name: len(gzip.compress((folder / name).read_bytes())) for name in names}


@pytest.mark.journey
def test_near_figures_load_first_and_share_one_download(chapter, folder):
    gap = '<p style="height: 3000px"></p>'
    page = chapter(gap.join(["", OUTPUT, '<ffn-widget figure="weights"></ffn-widget>']))
    page.wait_for_timeout(300)
    assert list(fetched(page, folder)) == ["ffn-widget.js"]
    first = Element(page)
    assert page.locator(".lesson").count() == 1
    assert_array_equal(first.column("output"), output(activation="none"))
    once = fetched(page, folder)
    assert sum(once.values()) <= 550_000
    first.see_the_collapse()
    assert_array_equal(Element(page, 1).column("output"), output())
    assert fetched(page, folder) == once
    assert page.evaluate("[location.search, history.length, document.title]") == ["", 2, "Course"]


def test_a_figure_has_its_controls_and_verdict_and_one_link(chapter, site):
    figure = Element(chapter(f'<html lang="en"><main><h1>Week 3</h1>{OUTPUT}</main>'))
    figure.choose("ReLU")
    expect(figure.host.locator(".verdict")).to_be_visible()
    assert figure.host.get_by_role("button").count() == 0
    assert Axe().run(figure.page).generate_snapshot() == ""
    with figure.page.context.expect_page() as opened:
        figure.host.locator("a:visible:not(.verdict *)").click()
    assert opened.value.url.startswith(f"{site}/index.html?")
    whole = Learner(opened.value)
    assert_array_equal(whole.column("output"), output(activation="relu"))
    expect(whole.frame.locator('[data-plot="network_plot"]')).to_be_visible()


def test_attributes_move_it_and_only_a_learners_change_is_reported(chapter):
    listener = "<script>heard = []; document.onchange = (e) => heard.push(e.detail)</script>"
    figure = Element(page := chapter(listener + OUTPUT))
    figure.set(activation="ReLU", expansion="2")
    assert_array_equal(figure.column("output"), output(activation="relu", expansion=2))
    figure.choose("GELU")
    assert page.evaluate("heard") == [Shown("collapse", seed=3, expansion=2).values]
    figure.set(activation="ReLU")  # The attribute is as it was, but the figure is not.
    assert_array_equal(figure.column("output"), output(activation="relu", expansion=2))
    figure.host.evaluate("(e) => e.removeAttribute('expansion')")
    figure.choose("none")
    figure.set(figure="hidden", theme="dark")
    expect(figure.host.locator(".lesson")).to_have_attribute("data-theme", "dark")
    expect(figure.host.locator('[data-plot="network_plot"]')).to_be_visible()
    assert_array_equal(figure.column("output"), output(activation="none"))
    figure.set(view="tokens", figure="nudge")
    expect(figure.host.locator(".view.tokens .verdict")).to_be_visible()
    assert page.evaluate(f"[heard.length, {BOKEH}.documents.length]") == [2, 1]


def test_an_element_that_is_removed_as_it_starts_holds_up_no_other(chapter):
    page = chapter(
        f"""{OUTPUT * 2}<script>
        const first = document.querySelector("ffn-widget");
        const room = first.shadowRoot.querySelector(".room");
        new MutationObserver(() => first.remove()).observe(room, {{ childList: true }});
        </script>"""
    )
    expect(page.locator("ffn-widget")).to_have_count(1)
    Element(page).see_the_collapse()


def test_a_bad_attribute_gets_its_message_in_place(chapter):
    mistakes = {
        'expansion="99"': "from 1 to 8",
        'activaton="none"': "no setting “activaton”",
        'view="banana"': "Use one of: collapse, tokens",
        'figure="banana"': "Use one of: network",
        'theme="pink"': "light, dark",
        'tour="1"': "iframe",
        f"activation='{MARKUP[:20]}'": MARKUP[:20],
    }
    page = chapter(
        "".join(f'<ffn-widget id="a" class="b" data-c="d" {a}></ffn-widget>' for a in mistakes)
    )
    for number, named in enumerate(mistakes.values()):
        notice = Element(page, number).host.locator("[data-notice]")
        expect(notice).to_contain_text(named)
        assert notice.inner_text().count("“") == 1


@pytest.mark.parametrize("width", [375, 900])
def test_the_pages_styles_stay_out_and_clicks_move_nothing(chapter, width):
    sizes = []
    for style in ("", HOSTILE):
        figure = Element(
            page := chapter(f"<style>{style}</style>{OUTPUT}<p id=after>After", width=width)
        )
        after = page.evaluate("after.offsetTop")
        for choice in ("ReLU", "1 layer", "tanh-GELU", "none", "2 layers"):
            figure.choose(choice)
            assert page.evaluate("after.offsetTop") == after
        inner, outer = figure.host.locator(".lesson").bounding_box(), figure.host.bounding_box()
        assert inner["height"] <= outer["height"] < inner["height"] + 111
        assert page.evaluate(
            "[document.styleSheets.length, document.documentElement.scrollWidth]"
        ) == [1, width]
        sizes.append((outer["height"], figure.style("color")))
    assert sizes[0] == sizes[1]


def test_it_takes_the_pages_font_and_follows_its_switch(chapter):
    style = """<style>body { font-family: "DejaVu Serif", serif; background: #fffaf0 }</style>
        <style id=night media="not all">body { background: #222; color: #eee }</style>"""
    grid = OUTPUT.replace("output", "grid")
    figure = Element(page := chapter(style + grid + OUTPUT.replace("view", "theme=light view")))
    Element(page, 1)
    assert "DejaVu Serif" in figure.style("fontFamily")
    axis_font = f"[...{BOKEH}.documents[0].all_models].find((m) => m.ticker).axis_label_text_font"
    assert "DejaVu Serif" in page.evaluate(axis_font)
    for media, theme in (("all", "dark"), ("not all", "light")):
        page.evaluate("(media) => { night.media = media }", media)
        expect(figure.host.locator(".lesson")).to_have_attribute("data-theme", theme)
        expect(page.locator(".lesson").last).to_have_attribute("data-theme", "light")


def test_the_page_hears_only_keys_that_are_not_ours(chapter):
    script = "keys = []; onkeydown = (e) => keys.push(e.key)"
    figure = Element(page := chapter(f"<script>{script}</script>{OUTPUT}"))
    figure.choose("ReLU")
    for key in ("ArrowRight", "s"):
        page.keyboard.press(key)
    expect(figure.host.get_by_role("radio", name="GELU", exact=True)).to_be_checked()
    assert page.evaluate("keys") == ["s"]


def test_a_part_that_does_not_come_is_told_and_asked_for_again(new_page, site):
    (page := new_page()).goto(f"{site}/")
    learner = Learner(page)
    page.route("**/ffn-parts/*", lambda route: route.abort())
    learner.go("tokens")
    expect(page.locator("[data-notice]")).to_contain_text("could not be loaded")
    page.unroute("**/ffn-parts/*")
    learner.go("tokens")
    expect(page.locator(".view.tokens")).to_be_visible()


def test_the_sites_page_works_from_a_file_and_in_a_sandbox(visit, course_page, folder, site):
    visit((folder / "index.html").as_uri()).see_the_collapse()
    frame = f'<iframe src="{site}/?embed=1" sandbox="allow-scripts" width=700 height=500></iframe>'
    framed(course_page(frame)).see_the_collapse()


def test_share_offers_the_element_on_a_site_alone(visit, course_page, folder, site, live):
    teacher = visit(f"{site}/?activation=relu&theme=dark")
    assert sum(fetched(teacher.frame, folder).values()) <= 545_000  # and index.html
    open_share(teacher)
    teacher.frame.select_option("#share-figure", "output")
    snippets = [teacher.frame.input_value(f"#share{kind}-element") for kind in ("", "-figure")]
    assert all('seed="3"' in snippet for snippet in snippets)
    page = course_page("".join(snippets))
    for number, is_alone in enumerate((False, True)):
        figure = Element(page, number)
        assert_array_equal(figure.column("output"), output(activation="relu"))
        assert figure.host.locator(".lesson.alone").count() == is_alone
    assert page.locator("[data-notice]:visible").count() == 0
    open_share(teacher := visit(live))
    expect(teacher.frame.locator("#share-element")).to_be_hidden()
