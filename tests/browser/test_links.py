"""Every link opens its state with its target in sight, whatever was chosen before."""

import random
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from ffn_widget.views import VIEWS
from tests.driver import framed
from tests.helpers import Shown

LINKS = ".view:not([hidden]) a[href^='?']"


def follow(learner, link, view):
    target = urlsplit(link.get_attribute("href"))
    promised = dict(parse_qsl(target.query))
    view = promised.pop("view", view)
    link.click()
    learner.settle()
    expect(learner.frame.locator("[data-notice]")).to_be_hidden()
    state = dict(parse_qsl(urlsplit(learner.address()).query))
    assert state.pop("view") == view, target
    shown = Shown(view, **state)
    assert shown.values == Shown(view, **state | promised).values, target
    section = learner.frame.locator(".view:not([hidden])")
    place = f'[data-anchor="{target.fragment}"]' if target.fragment else ".stage"
    expect(section.locator(place), target.geturl()).to_be_in_viewport(ratio=0.3)


@pytest.mark.parametrize("embed", ["", "&embed=1"])
@pytest.mark.parametrize("view", [view for view in VIEWS if view != "quiz"])
@pytest.mark.exhaustive
def test_a_views_links(visit, exported, view, embed):
    learner, chance = (
        visit(f"{exported}?view={view}{embed}", width=700, height=500),
        random.Random(view),
    )
    links = learner.frame.locator(LINKS).filter(visible=True)
    hrefs = dict.fromkeys(links.evaluate_all("links => links.map((a) => a.getAttribute('href'))"))
    assert hrefs or embed
    for href in hrefs:
        if not learner.frame.locator(f".view.{view}").is_visible():
            learner.frame.locator(".back a").click()
            learner.settle()
        link = links.and_(learner.frame.locator(f'[href="{href}"]')).first
        learner.wander(chance, steps=2)
        if not link.count():  # It belongs to a caption of the opening state.
            learner = visit(f"{exported}?view={view}{embed}", width=700, height=500)
            links = learner.frame.locator(LINKS).filter(visible=True)
            link = links.and_(learner.frame.locator(f'[href="{href}"]')).first
        follow(learner, link, view)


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


def test_a_link_takes_away_typed_text_and_outlives_a_short_sentence(visit, live):
    learner = visit(f"{live}?view=gating&sentence=Two+words")
    learner.type("Your own d", "77")
    learner.frame.get_by_role("link", name="Llama 3 8B").click()
    expect(learner.role("textbox", "Your own d")).to_have_value("")
    assert "14,336" in learner.slot("width")
    learner.go("quiz")
    learner.choose("The third, and no other")
    follow(learner, learner.frame.locator(".feedback .see"), "quiz")
