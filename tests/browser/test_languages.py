"""Choosing a language, and text that is longer than the English."""

import gzip
import sys

import pytest
from numpy.testing import assert_array_equal

from ffn_widget.views import VIEWS
from tests import made_up
from tests.driver import Learner
from tests.helpers import command
from tests.servers import free_port, running

SERVER = """
import sys
from pathlib import Path
from ffn_widget.common import language
language.FOLDER = Path(sys.argv.pop(1))
from ffn_widget.cli import main
from ffn_widget.jobs import lanes
lanes.allow_workers = lambda: None  # A worker would look for the language in the usual folder.
main()
"""

# Text that its box cuts off or that leaves the page, and an axis's name longer than its plot.
_CLIPPED = """() => {
    const shown = [...document.querySelectorAll("*")];
    const root = shown.flatMap(function within(e) {
        const inner = [...(e.shadowRoot?.querySelectorAll("*") ?? [])];
        return e.matches(".lesson") ? [e] : inner.flatMap(within);
    })[0];
    const found = [...root.querySelectorAll("*")].flatMap((each) => {
        const cuts = /hidden|clip/.test(getComputedStyle(each).overflowX) && each.clientWidth > 1;
        const typed = each.matches("input, select, textarea");
        const cut = cuts && !typed && each.scrollWidth > each.clientWidth + 1;
        return cut && each.innerText?.trim() ? [each.innerText.slice(0, 60)] : [];
    });
    if (document.documentElement.scrollWidth > innerWidth) found.push("The page is too wide.");
    for (const view of Bokeh.index.all_views()) {
        const plot = view.model.axis_label && view.plot_view;
        if (!plot?.el.checkVisibility() || !view.visible || !plot.bbox.width) continue;
        const text = view._axis_label_view.graphics();
        text.visuals = view.visuals.axis_label_text.values();
        const room = view.panel.is_horizontal ? plot.bbox.width : plot.bbox.height;
        if (text.size().width > room) found.push(view.model.axis_label);
    }
    return found;
}"""


def test_the_menu_changes_the_language_and_keeps_the_state(new_page, live):
    page, other = new_page(), new_page()
    page.goto(f"{live}?activation=relu&sentence=one+two&seed=5")
    english = Learner(page)
    english.choose("1 layer")
    numbers, verdict = english.column("output"), english.slot("verdict")
    with page.expect_navigation(url="**lang=zh**"):
        page.locator(".languages").select_option("zh")
    chinese = Learner(page)
    assert page.locator("html").get_attribute("lang").startswith("zh")
    assert_array_equal(chinese.column("output"), numbers)
    assert chinese.slot("verdict") != verdict
    other.goto(chinese.address().replace("lang=zh", "lang=en"))
    assert Learner(other).slot("verdict") == verdict


def test_an_export_holds_one_language_and_is_hardly_larger(new_page, tmp_path):
    sizes = {}
    for code in ("en", "zh"):
        file = tmp_path / f"{code}.html"
        assert command("export", file, "--view", "tokens", "--language", code).returncode == 0
        sizes[code] = len(gzip.compress(file.read_bytes()))
    assert sizes["zh"] < 1.1 * sizes["en"]
    page = new_page()
    page.goto(f"{file.as_uri()}?lang=es")
    assert "词元" in Learner(page).slot("verdict")
    assert "“es”" in page.locator(".lesson").inner_text()


@pytest.fixture(scope="module")
def in_made_up(tmp_path_factory):
    made_up.install(folder := tmp_path_factory.mktemp("languages"))
    port = free_port()
    flags = "serve", "--port", port, "--language", made_up.CODE, "--model", "none"
    with running([sys.executable, "-c", SERVER, folder, *flags], port) as server:
        yield server.url


@pytest.mark.exhaustive
def test_longer_text_is_not_clipped_on_a_phone(new_page, in_made_up):
    page, found = new_page(375, 667), {}
    page.goto(in_made_up)
    learner = Learner(page)
    for view in VIEWS:
        learner.go(view)
        assert learner.choices()["view"] == view
        learner.unfold()
        page.wait_for_timeout(500)
        found[view] = page.evaluate(_CLIPPED)
    assert not any(found.values()), str(found)
