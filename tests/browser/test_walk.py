"""A hasty learner on a slow connection ends where a patient one does.

A seeded walk is made up one action at a time, from what the page then offers. It is then repeated
on a page whose replies come late, with each action taken as soon as its control is on screen.
"""

import os
import random

import pytest

from tests.driver import LATE_REPLIES, Learner

WALKS = int(os.environ.get("WALKS", 3))
SENTENCES = ["Hello", "Cats chase small mice", " ".join(f"w{n}" for n in range(40))]
VIEWS = ["collapse", "hand", "activations", "tokens", "experts", "quiz"]  # They answer at once.

# Before each paint: a step that waits for its prediction shows neither its result nor its verdict.
WATCH = """
const root = () => [...document.querySelectorAll("*")].map(function find(node) {
    const inside = [...(node.shadowRoot?.querySelectorAll("*") ?? [])];
    return node.matches(".lesson") ? node : inside.map(find).find(Boolean);
}).find(Boolean);
let lesson;
(function watch() {
    lesson ??= root();
    const step = lesson?.querySelector(".touring article[data-standing=open]:not([hidden])");
    const verdict = ".view:not(:has([data-activity])) .stage .verdict"; // The quiz's is its own.
    const told = step && lesson.querySelectorAll(`${verdict}, .tour .result`);
    if ([...(told || [])].some((each) => each.checkVisibility({ visibilityProperty: true })))
        reportError(new Error(`Step ${step.dataset.step} shows its answer too early.`));
    requestAnimationFrame(watch);
})();
"""
OFFERED = """lesson => {
    const view = `.view.${lesson.dataset.open}:not([hidden])`;
    const seen = (css) => [...lesson.querySelectorAll(css)].filter((e) => e.checkVisibility());
    const step = lesson.querySelector(".touring article:not([hidden])")?.dataset.step;
    const link = (a) => `a[href="${a.getAttribute("href")}"]`;
    return {
        radio: seen(`${view} [type=radio]:enabled:not(:checked)`).map(
            (each) => `${view} [name="${each.name}"][value="${each.value}"]:enabled:not(:checked)`),
        link: seen(`${view} .prose a[href^="?"]`).map((a) => `${view} .prose ${link(a)}`),
        tour: [
            ...seen(".tour-offer a").map((a) => `.tour-offer ${link(a)}`),
            ...seen(".tour [data-action=next-step]:enabled").map(() => "[data-action=next-step]"),
            ...seen(".tour .guesses button:enabled").slice(0, 1).map(
                () => `[data-step="${step}"] .guesses button`),
            ...seen('.tour a[data-state=""]').map((a) => `[data-step="${step}"] ${link(a)}`),
        ],
        type: seen(`${view} .refinements:has([data-setting=sentence] :enabled)`).map(() => view),
        menu: seen(".menu").length,
        place: history.state.place,
    };
}"""


def make_up(chance, offered, presenting):
    kinds = {
        "click": [*offered["radio"][:6], *offered["link"], *offered["tour"] * 4],
        "type": [(view, text) for view in offered["type"] for text in SENTENCES],
        "menu": VIEWS * offered["menu"],
        "key": ["PageDown", "PageDown", "PageDown", "PageUp"] * presenting,
        "back": [None] * (offered["place"] > 0),
        "reload": [None],
    }
    weights = {"click": 8, "type": 4, "menu": 3, "key": 16, "back": 2, "reload": 1}
    possible = [kind for kind, choices in kinds.items() if choices]
    (kind,) = chance.choices(possible, [weights[kind] for kind in possible])
    return kind, chance.choice(kinds[kind]), offered["place"]


def act(learner, kind, what, place):
    page = learner.frame
    if kind in ("back", "reload"):  # The browser knows nothing of a step that has not begun.
        page.wait_for_function("place => history.state.place === place", arg=place)
    if kind == "click":
        page.locator(what).filter(visible=True).first.dispatch_event("click")
    elif kind == "type":
        page.locator(f"{what[0]} .refinements").evaluate("fold => fold.open = true")
        field = page.locator(f"{what[0]} [data-setting=sentence] input")
        field.fill(what[1])
        field.press("Enter")
    elif kind == "menu":
        page.locator(f'.menu [data-view="{what}"]').dispatch_event("click")
    elif kind == "key":
        page.keyboard.press(what)
    else:  # After a reload, Back may load the page anew as well.
        page.go_back() if kind == "back" else page.reload()
        page.wait_for_selector(".lesson[data-open]")


def outcome(learner):
    learner.settle()
    shown = learner.frame.locator(".view:not([hidden]) .stage, .tour article:not([hidden])")
    standings = learner.frame.locator(".tour article:not([hidden])").evaluate_all(
        "steps => steps.map((step) => step.dataset.standing)"
    )
    return learner.choices(), standings, shown.locator(".verdict").all_text_contents()


@pytest.mark.parametrize("seed", range(WALKS))
def test_a_hasty_walk_with_late_replies_ends_where_a_patient_one_does(new_page, live, seed):
    chance, presenting, actions, outcomes = random.Random(seed), seed % 3 == 2, [], []
    for hasty in (False, True):
        page = new_page()
        page.add_init_script(f"{{{WATCH}}}{{{LATE_REPLIES * hasty}}}")
        page.goto(f"{live}?{['view=collapse', 'tour=3', 'tour=2&present=1'][seed % 3]}")
        learner = Learner(page)
        for step in range(16):
            if not hasty:
                offered = page.locator(".lesson").evaluate(OFFERED)
                actions.append(make_up(chance, offered, presenting))
            act(learner, *actions[step])
            if not hasty:
                learner.settle()
        outcomes.append(outcome(learner))
        page.close()
    assert outcomes[1] == outcomes[0], actions
