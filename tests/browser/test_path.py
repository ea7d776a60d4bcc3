"""The five-minute path, as a newcomer takes it."""

import pytest
from playwright.sync_api import expect

from ffn_widget.views import PATH
from tests.helpers import command

OPEN = ".view:not([hidden])"


@pytest.fixture(scope="module")
def path_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("path") / "path.html"
    command(
        "export", file, *(f"--view={view}" for view in (*PATH, "gating", "experts"))
    ).check_returncode()
    return file.as_uri()


@pytest.mark.parametrize("screen", [(1280, 720), (375, 667)], ids=["laptop", "phone"])
@pytest.mark.journey
def test_a_newcomer_acts_finds_the_way_on_in_sight_and_ends_on_three_things(
    visit, path_file, screen
):
    learner = visit(path_file, width=screen[0], height=screen[1])
    page = learner.frame
    for place, view in enumerate(PATH, start=1):
        expect(page.locator(f"{OPEN}.{view}")).to_be_visible()
        expect(page.locator(".path [aria-current] b")).to_have_text(str(place))
        expect(page.locator("[data-notice]")).to_be_hidden()
        if view == "collapse":
            learner.choose("none", "1 layer")
        elif view == "memory":  # It opens with an activation, whatever Collapse was left on.
            assert "all 118" in learner.slot("verdict").lower()
            page.locator(f"{OPEN} .invitation a").click()
            learner.settle()
            assert "51 of 118" in learner.slot("verdict")
        way_on = page.locator(".onward > :visible")
        assert page.evaluate("scrollY") == 0
        expect(way_on).to_be_in_viewport(ratio=1)
        way_on.click()
        learner.settle()
    expect(page.locator(".learned li")).to_have_count(3)
    expect(page.locator(".learned li").last).to_be_in_viewport(ratio=1)
    page.locator('.ending [data-view="gating"]').click()
    expect(page.locator(f"{OPEN}.gating")).to_be_visible()
    expect(page.locator(".ending")).to_be_hidden()


@pytest.mark.journey
def test_the_menu_puts_the_path_first_and_leads_back_to_a_view_as_it_was_left(visit, live):
    learner = visit(live)
    named = learner.frame.locator(".menu [data-view]")
    assert named.evaluate_all("links => links.map((a) => a.dataset.view)")[:4] == list(PATH)
    learner.go("memory")
    learner.choose("ReLU")
    learner.go("hand")
    learner.go("memory")
    assert learner.choices()["activation"] == "relu"


def test_a_detour_into_one_ffn_leads_on_to_the_next_stop(visit, exported):
    learner = visit(f"{exported}?view=prediction")
    learner.frame.locator(".stack a").last.click()
    expect(learner.frame.locator(f"{OPEN}.model")).to_be_visible()
    learner.go_on()
    assert learner.choices()["view"] == "rewrite"
