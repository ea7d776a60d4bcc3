"""Every link opens its state with its target in sight, and Back undoes it, whatever was chosen."""

import random
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from ffn_widget.ui.about import about
from ffn_widget.ui.link import Link
from ffn_widget.views import VIEWS
from tests.driver import framed
from tests.figures import travel
from tests.helpers import LESSON, Shown
from tests.states import any_state

LINKS = ".view:not([hidden]) a[href^='?']:not(.onward a)"  # The Next link is the menu's.
# A learner's own sentence, seed, weights and answers.
OWN = {
    "shared.sentence": "My own words",
    "shared.seed": "7",
    "hand.w1": "1,2,3;4,5,6",
    "quiz.q1": "b",
}


def follow(learner, link, view):
    target = Link.parse(link.get_attribute("href"))
    link.click()
    learner.settle()
    expect(learner.frame.locator("[data-notice]")).to_be_hidden()
    state = Link.parse(learner.address())
    assert state.view == (target.view or view), target
    promised = {name: text for name, text in target.settings.items() if text}
    shown = Shown(state.view, **state.settings)
    assert shown.values == Shown(state.view, **state.settings | promised).values, target
    place = f'[data-anchor="{target.anchor}"]' if target.anchor else ".stage"
    section = learner.frame.locator(".view:not([hidden])")
    expect(section.locator(place), target.href).to_be_in_viewport(ratio=0.3)


@pytest.mark.parametrize("view", [view for view in VIEWS if about(view).shows != "quiz"])
@pytest.mark.exhaustive
def test_each_link_of_a_view_shows_its_target_and_back_undoes_it(visit, live, view):
    chosen = any_state(LESSON.view(view), random.Random(view))
    chosen = {name: text for name, text in chosen.items() if name != "token"}
    learner = visit(f"{live}?{urlencode({'view': view} | OWN | chosen)}", width=700, height=500)
    learner.go(view)
    learner.unfold()
    links, before = learner.frame.locator(LINKS).filter(visible=True), learner.choices()
    hrefs = dict.fromkeys(links.evaluate_all("links => links.map((a) => a.getAttribute('href'))"))
    for href in hrefs:
        follow(learner, links.and_(learner.frame.locator(f'[href="{href}"]')).first, view)
        learner.back()
        assert learner.choices() == before, href


def test_each_question_of_a_tall_embedded_quiz_leads_to_a_view_in_sight(course_page, exported):
    page = course_page(
        f'<iframe src="{exported}?view=quiz&embed=1" width="700" height="2000"></iframe>'
    )
    learner = framed(page)
    for question in learner.frame.locator(".questions > li").all():
        question.get_by_role("radio").nth(1).check()
        learner.settle()
        follow(learner, question.locator(".see"), "quiz")
        learner.click("link", "← Back to Quiz")


def test_a_link_takes_away_typed_text_and_offers_it_back(visit, live):
    learner = visit(f"{live}?view=gating&sentence=Two+words&seed=5")
    learner.type("Your own d", "77")
    learner.frame.get_by_role("link", name="Llama 3 8B").click()
    expect(learner.role("textbox", "Your own d")).to_have_value("")
    assert "14,336" in learner.slot("width")
    learner.click("button", "Bring it back")
    expect(learner.role("textbox", "Your own d")).to_have_value("77")

    learner.go("quiz")
    learner.choose("The third, and no other")
    follow(learner, learner.frame.locator(".feedback .see"), "quiz")
    expect(learner.frame.locator("[data-undo]")).to_contain_text("Sentence")
    learner.click("button", "Bring it back")
    learner.go("collapse")
    expect(learner.role("textbox", "Sentence")).to_have_value("Two words")
    expect(learner.role("textbox", "Seed")).to_have_value("5")


def test_a_link_opens_the_settings_that_it_changes(visit, live):
    learner = visit(live)
    seed = learner.frame.get_by_role("textbox", name="Seed", exact=True)
    expect(seed).to_be_hidden()
    travel(learner, "?view=collapse&seed=5")
    expect(seed).to_be_visible()
