"""Present mode, on a projector."""

import pytest

from ffn_widget.lesson.tour import built_in_tour
from ffn_widget.views import VIEWS
from tests.servers import widget_serve
from tests.tour.lecture import write_lecture

_MEASURE = """lesson => {
    const view = lesson.querySelector(".view:not([hidden])");
    const boxes = [document.documentElement, lesson, lesson.querySelector(".tour-steps")];
    const type = (each) => parseFloat(getComputedStyle(each).fontSize) / innerHeight;
    const over = (box) => [box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth];
    return {
        scroll: Math.max(...boxes.flatMap(over)),
        filled: view.getBoundingClientRect().bottom / innerHeight,
        verdict: type(view.querySelector(".stage .verdict")),
        step: type(boxes[2]),
    };
}"""


def check_fit(learner, where):
    seen = learner.frame.locator(".lesson").evaluate(_MEASURE)
    assert seen["scroll"] <= 1 and 0.5 < seen["filled"] <= 1, where
    assert seen["verdict"] >= 22 / 720, where
    return seen


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_every_view_fills_a_projector_without_scrolling(visit, exported, width, height):
    learner = visit(f"{exported}?present=1", width=width, height=height)
    for view in VIEWS:
        learner.frame.locator(f'nav .views [data-view="{view}"]').dispatch_event("click")
        learner.settle()
        assert learner.frame.locator(f".view.{view} .stage").is_visible()
        check_fit(learner, view)


@pytest.mark.exhaustive
def test_a_clicker_takes_the_whole_tour(visit, exported):
    learner = visit(f"{exported}?tour=1&present=1")
    for step in built_in_tour().steps:
        for _ in range(1 + bool(step.options) + len(step.links)):
            assert learner.role("heading", str(step.title)).is_visible()
            assert check_fit(learner, step.title)["step"] >= 18 / 720, step.title
            learner.frame.keyboard.press("PageDown")
            learner.settle()
    assert "not predicted" in learner.frame.locator(".summary").inner_text()
    assert learner.frame.locator(".lesson").evaluate(_MEASURE)["scroll"] <= 1


def test_a_quarto_lecture_is_presented_with_the_clicker(visit, tmp_path):
    with widget_serve("--lesson", write_lecture(tmp_path)) as server:
        learner, seen = visit(f"{server.url}?present=1"), {}
        page = learner.frame
        step = page.locator(".tour article:not([hidden])")
        while (title := step.locator("h2").inner_text()) != "Your predictions":
            boxes = page.locator(".view [data-plot], .tour img").filter(visible=True)
            seen[title] = boxes.evaluate_all("all => all.map(e => e.dataset.plot ?? e.alt)")
            assert all(box.bounding_box()["height"] > 120 for box in boxes.all()), title
            fit = page.locator(".lesson").evaluate(_MEASURE)
            assert fit["scroll"] <= 1 and fit["step"] >= 22 / 720, title
            page.keyboard.press("PageDown")
            learner.settle()
    assert len(seen) == 10 and seen["The proof"] == [] and seen["Where we are"] == ["A block"]
    assert seen["A grid"] == ["square_plot", "grid_plot"]
    assert seen["As the book writes it"] == ["weights_plot"]
    assert seen["In code"] == ["network_plot"]


# The marks that stand wholly within the window and the step's card.
_IN_SIGHT = """marks => marks.filter((mark) => {
    const box = mark.getBoundingClientRect();
    const edge = (mark.closest(".tour-steps") ?? mark.closest(".lesson")).getBoundingClientRect();
    return mark.checkVisibility() && box.top >= edge.top && box.bottom <= edge.bottom
        && box.right <= edge.right
        && (!mark.matches("mn") || parseFloat(getComputedStyle(mark).fontSize) >= 12);
}).map((mark) => mark.textContent)"""


def test_a_clicker_brings_all_of_a_crowded_lesson_into_sight(visit, tmp_path):
    terms = " + ".join(f"a_{{{n}}}" for n in range(30))
    long = "\n\n".join(f"{'A row goes through. ' * 9} *part {n}*" for n in range(12))
    cells = "| 1234567 " * 8
    steps = [
        f"Text\n\n$${terms} + 901$$",
        f"Wide\n\n[See](?view=collapse)\n\n$${terms} + 902$$\n\nAnd ${terms} + 903$.\n\n"
        f"{cells}| a |\n{'|---' * 9}|\n{cells}| *904* |",
        f"Long\n\n[See](?activation=relu)\n\n{long}\n\n- [ ] Yes\n- [x] No\n\n{long} *answer*",
        f"Aligned\n\n[See](?view=collapse)\n\n\\begin{{align}}\na &= {terms} + 905 \\\\\n"
        "&= \\begin{pmatrix} 1 & 2 \\\\ 3 & 906 \\end{pmatrix}\n\\end{align}",
        "Backward\n\n[See](?view=hand&preset=bump&backward=1)",
    ]
    (tmp_path / "lesson.md").write_text("".join(f"## {step}\n\n" for step in steps))
    with widget_serve("--lesson", tmp_path / "lesson.md") as server:
        learner, seen, bottoms = visit(f"{server.url}?present=1"), set(), []
        page = learner.frame
        assert page.locator(".tour").bounding_box()["width"] > 1000
        while not page.locator(".summary").is_visible():
            seen |= set(page.locator(".tour :is(em, mn)").evaluate_all(_IN_SIGHT))
            if page.locator(".view.hand").is_visible():
                box = page.locator(".view.hand").bounding_box()
                bottoms.append(box["y"] + box["height"])
            page.keyboard.press("PageDown")
            learner.settle()
    assert {*map(str, range(901, 907)), "answer", *(f"part {n}" for n in range(12))} <= seen
    assert bottoms[-1] <= 720


def test_a_presented_link_shows_the_folded_topic_that_it_is_about(visit, live):
    learner = visit(f"{live}?view=collapse&marked=12&present=1")
    assert learner.frame.locator('[data-plot="weights_plot"]').is_visible()
    assert not learner.frame.locator('[data-plot="grid_plot"]').is_visible()
    assert learner.frame.locator(".lesson").evaluate(_MEASURE)["scroll"] <= 1


def test_arrows_stay_the_clickers_after_a_click_but_not_after_tab(visit, exported):
    learner = visit(f"{exported}?tour=5&present=1")
    page = learner.frame
    page.keyboard.press("ArrowRight")  # The controls wait until the answer is revealed.
    learner.choose("GELU")
    page.keyboard.press("ArrowRight")
    learner.settle()
    assert len(learner.column("hidden")) == 0  # The key has followed the step's link.
    assert learner.role("radio", "GELU").is_checked()
    page.keyboard.press("Tab")
    learner.role("radio", "1 layer").press("ArrowLeft")
    learner.settle()
    assert len(learner.column("hidden")) == 64 and "tour=5" in page.url


def test_presenting_starts_and_stops_on_the_page(visit, live):
    def label_size():
        return page.evaluate(
            "Bokeh.documents[0].get_model_by_name('grid_plot').left[0].major_label_text_font_size"
        )

    learner = visit(live)
    page, usual = learner.frame, "12px"
    learner.click("button", "Present")
    check_fit(learner, "collapse")
    assert "present=1" in page.url and label_size() == "17px"
    learner.see_the_collapse()
    page.keyboard.press("Escape")
    assert "present" not in page.url and label_size() == usual
    assert learner.role("button", "Share").is_visible()
    assert page.evaluate("getComputedStyle(document.documentElement).fontSize") == "16px"


def test_the_quiz_is_shown_a_question_at_a_time(visit, exported):
    learner = visit(f"{exported}?view=quiz&present=1")
    shown = learner.frame.locator(".questions > li:visible")
    first = shown.inner_text()
    learner.frame.keyboard.press("ArrowRight")
    shown.get_by_role("radio").first.check()
    learner.settle()
    assert shown.locator('[data-slot="q2"] .feedback').is_visible()
    check_fit(learner, "quiz")
    learner.click("button", "Previous question")
    assert shown.inner_text() == first
