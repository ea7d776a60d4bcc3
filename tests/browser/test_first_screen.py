"""Every view's question, controls, picture and verdict share its first screen."""

import random

import pytest

from ffn_widget.ui.about import about
from ffn_widget.views import VIEWS

# The width, the height, and whether the view is embedded.
SCREENS = [(1280, 720, False), (375, 667, False), (700, 500, True), (525, 450, True)]
# A quiz is read from top to bottom, and its score comes last.
PICTURED = [view for view in VIEWS if about(view).shows != "quiz"]

_OUT_OF_SIGHT = """(view, embedded) => {
    const lesson = view.closest(".lesson");
    const wanted = [...view.querySelectorAll(".controls, .stage")];
    wanted.push(embedded ? lesson.querySelector(".toolbar") : view.querySelector(".question"));
    const faults = wanted.flatMap((each) => {
        const below = Math.round(each.getBoundingClientRect().bottom + scrollY - innerHeight);
        return below > 1 ? [`.${each.classList[0]} ends ${below} px too low`] : [];
    });
    const wider = document.documentElement.scrollWidth - innerWidth;
    const verdicts = [...view.querySelectorAll(".verdict")].filter((e) => e.checkVisibility());
    if (wider > 0) faults.push(`the page is ${wider} px too wide`);
    if (verdicts.length !== 1) faults.push(`${verdicts.length} verdicts`);
    return faults;
}"""


def out_of_sight(learner, embedded=False):
    learner.frame.evaluate("new Promise(requestAnimationFrame)")
    return learner.frame.locator(".view:not([hidden])").evaluate(_OUT_OF_SIGHT, embedded)


@pytest.mark.exhaustive
@pytest.mark.parametrize("view", PICTURED)
def test_a_view_fits_its_first_screen_also_after_some_clicks(visit, live, view):
    faults, chance = [], random.Random(view)
    for embedded in (False, True):
        learner = visit(f"{live}?view={view}{'&embed=1' * embedded}")
        if not embedded:
            assert learner.frame.evaluate("document.documentElement.scrollHeight") <= 3 * 720
        for _ in range(3):
            for width, height, _ in (screen for screen in SCREENS if screen[2] == embedded):
                learner.frame.set_viewport_size({"width": width, "height": height})
                found = out_of_sight(learner, embedded)
                faults += [(learner.frame.url, width, found)] * bool(found)
            learner.wander(chance, steps=2, within=".controls")
    assert faults == []
