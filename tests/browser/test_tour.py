"""Taking a guided lesson: the built-in one, and a teacher's own."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from ffn_widget.lesson.tour import built_in_tour
from tests.driver import Learner, framed
from tests.helpers import ROOT, command
from tests.servers import widget_serve

OWN = ROOT / "tests/tour/lesson.md"
STEP = ".tour article:not([hidden])"
STAGE = ".view:not([hidden]) .stage"
VERDICT = f"{STAGE} .verdict"
PHONE = {"width": 375, "height": 667, "has_touch": True}


@pytest.fixture(scope="module")
def own_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("own") / "lesson.html"
    done = command("export", file, "--lesson", OWN)
    assert done.returncode == 0 and "does not work" not in done.stderr
    return file


def title(learner):
    return learner.frame.locator(f"{STEP} h2").inner_text()


def sees_verdict(learner):
    return learner.frame.locator(VERDICT).is_visible()


def in_sight(learner, selector):
    box = learner.frame.locator(selector).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= learner.frame.viewport_size["height"] + 1


@pytest.mark.exhaustive
def test_the_whole_tour_can_be_taken_on_a_phone(visit, exported):
    learner = visit(exported, **PHONE)
    page = learner.frame
    learner.click("link", "Guided tour")
    for number, step in enumerate(built_in_tour().steps, start=1):
        assert title(learner) == step.title and f"tour={number}" in page.url
        if step.options:
            assert not sees_verdict(learner) and not page.locator(f"{STEP} .result").is_visible()
            assert number >= 4 or page.locator(".nodes text.known").first.is_visible()
            page.locator(f"{STEP} .guesses button").nth(0 if number == 4 else step.right).tap()
        for _ in step.links:
            before = page.locator(STAGE).inner_text()
            page.locator(f"{STEP} a.due").tap()
            learner.settle()
            assert page.locator(STAGE).inner_text() != before
            effect = f"{STAGE} .planes" if number < 4 else VERDICT
            assert in_sight(learner, ".tour") and in_sight(learner, effect), step.title
            assert number >= 4 or "collapse" not in page.locator(STAGE).inner_text()
        assert not page.locator("[data-notice]").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        learner.click("button", "Next")
    assert "You predicted 12 of 13 right" in page.locator(STEP).inner_text()
    assert page.locator(STEP).get_by_role("link").all_inner_texts() == ["Two layers, or one?"]
    learner.click("link", "Two layers, or one?")
    assert "Not so" in page.locator(STEP).inner_text() and "Same output" in learner.slot("verdict")


@pytest.mark.journey
def test_reload_back_and_leaving_keep_the_step_and_the_prediction(visit, url):
    learner = visit(f"{url}?tour=4")
    page = learner.frame
    assert not page.locator('[data-slot="outputs"]').is_visible()
    assert page.get_by_role("radiogroup").all_inner_texts() == ["Layers\n2 layers\n1 layer"]
    learner.click("button", "Stay the same")
    learner.click("link", "Merge them")
    page.wait_for_url("**layers=1**")
    shared = visit(page.url)
    assert not sees_verdict(shared) and shared.role("radio", "2 layers").is_checked()

    page.reload()
    learner.settle()
    assert sees_verdict(learner) and learner.role("radio", "1 layer").is_checked()
    learner.click("button", "Next")
    assert title(learner) == "Does width help?" and len(learner.column("hidden")) == 64
    page.go_back()
    page.wait_for_selector(f"{VERDICT}:has-text('552')")
    assert title(learner) == "Two layers, or one?" and learner.role("radio", "1 layer").is_checked()

    learner.go("activations")
    assert not page.locator(".tour").is_visible() and sees_verdict(learner)
    page.wait_for_url(lambda address: "tour=" not in address)
    learner.click("link", "← Return to the tour, at step 4")
    assert "You predicted it" in page.locator(STEP).inner_text()
    learner.click("button", "All controls")
    assert learner.role("radio", "GELU").is_visible()


def test_a_frame_without_storage_keeps_predictions_and_the_pages_history(course_page, exported):
    page = course_page(
        f'<iframe src="{exported}?tour=4&embed=1" sandbox="allow-scripts" width=700 height=640>'
    )
    learner, entries = framed(page), page.evaluate("history.length")
    learner.click("button", "Change a little")
    learner.click("button", "Next")
    learner.click("button", "Previous")
    with learner.frame.expect_navigation():
        learner.frame.evaluate("location.reload()")
    learner.frame.wait_for_load_state()
    learner.settle()
    assert "Not so" in learner.frame.locator(STEP).inner_text()
    assert page.evaluate("history.length") == entries


def test_a_step_that_does_not_exist_gets_a_notice(visit, exported):
    learner = visit(f"{exported}?tour=99")
    assert "from 1 to 14" in learner.frame.locator("[data-notice]").inner_text()
    assert title(learner) == "One unit"


def test_a_step_can_be_taken_by_keyboard(visit, exported):
    learner = visit(f"{exported}?tour=3")
    page = learner.frame
    learner.role("button", "Next").press("Enter")
    learner.settle()
    assert Axe().run(page).violations_count == 0
    for key in ["Tab"] * 4 + ["Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    learner.settle()
    assert "You predicted it" in page.locator(STEP).inner_text()
    assert learner.role("radio", "1 layer").is_checked()
    assert Axe().run(page).violations_count == 0


def late_replies(new_page, url):
    """Each message to the server waits a while. In every painted frame, the stage is watched."""
    page = new_page()
    page.add_init_script("""
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
            setTimeout(() => send.call(this, data), 300);
        };
        const attach = Element.prototype.attachShadow, roots = [];
        Element.prototype.attachShadow = function (how) {
            return roots[roots.push(attach.call(this, how)) - 1];
        };
        (function watch() {
            const bare = ".lesson:not(.veiled) .view:not([hidden])";
            const view = roots.map((root) => root.querySelector(bare)).find(Boolean);
            if (view) sessionStorage[`saw ${view.classList[1]}`] = 1;
            requestAnimationFrame(watch);
        })();
    """)
    page.goto(url)
    return Learner(page)


def seen_bare(learner):
    learner.settle()
    learner.frame.evaluate("new Promise(requestAnimationFrame)")
    keys = learner.frame.evaluate("Object.keys(sessionStorage)")
    return {key.removeprefix("saw ") for key in keys if key.startswith("saw ")}


def test_keys_ahead_of_late_replies_are_all_taken_and_the_veil_stays(new_page, live):
    learner = late_replies(new_page, f"{live}?tour=5&present=1")
    for _ in range(3 + 4):
        learner.frame.keyboard.press("ArrowRight")
    seen = seen_bare(learner)
    assert title(learner) == "Below zero" and "tour=7" in learner.address()
    assert "activations" not in seen and not sees_verdict(learner)
    learner.frame.go_back()
    learner.frame.wait_for_selector('.lesson[data-open="training"]')
    assert title(learner) == "What the activation buys"
    assert "activations" not in seen_bare(learner) and sees_verdict(learner)


def test_back_forward_and_reload_show_no_answer_before_its_prediction(new_page, live):
    learner = late_replies(new_page, f"{live}?tour=7")
    page = learner.frame
    learner.click("button", "Exactly 0")
    learner.role("button", "Next").click()
    for move in (page.go_back, page.go_forward, page.go_back):
        move()
    learner.settle()
    learner.click("button", "Next")
    learner.role("button", "Previous").click()
    page.reload()
    assert seen_bare(learner) == {"activations"}
    assert title(learner) == "Below zero" and sees_verdict(learner)


def test_back_stays_on_the_tour_when_its_state_is_looked_up_at_once(visit, live):
    learner = visit(f"{live}?tour=5")
    learner.frame.wait_for_selector("[data-prepared]", timeout=120_000)
    learner.click("button", "Next")
    learner.back()
    assert learner.choices()["tour"] == "5" and title(learner) == "Does width help?"


def test_a_step_opens_though_the_learners_sentence_does_not_fit_it(visit, live):
    learner = visit(f"{live}?sentence=Hello&tour=7&view=activations")
    learner.click("button", "Next")
    assert title(learner) == "One token at a time" and "token=1" in learner.address()
    assert not learner.frame.locator("[data-notice], [data-fault]").filter(visible=True).count()
    assert not learner.frame.locator(".diagram .attention span").first.is_visible()


def test_the_veil_shows_the_output_to_be_compared_but_not_the_other_networks(visit, live):
    marks = "Bokeh.documents[0].get_model_by_name('outlines').visible"
    learner = visit(f"{live}?tour=4")
    assert learner.frame.locator('[data-plot="network_plot"]').is_visible()
    assert not learner.frame.evaluate(marks) and not sees_verdict(learner)
    learner.click("button", "Stay the same")
    assert learner.frame.evaluate(marks) and sees_verdict(learner)


def take_own_lesson(learner):
    """The numbers are worked out by hand, from the file's weights."""
    assert title(learner) == "Our network" and learner.column("output").tolist() == [3, 0]
    learner.click("button", "Next")
    assert not learner.frame.locator('[data-slot="forward"]').is_visible()
    assert learner.role("textbox", "x1").is_visible()
    learner.click("button", "One")
    assert learner.column("hidden").tolist() == [5, 0]
    learner.click("link", "x = (1, 2)")
    assert learner.column("hidden").tolist() == [5, 1]
    learner.click("button", "Next")
    assert learner.column("output").tolist() == [3, -2]
    learner.click("button", "Next")
    learner.click("button", "No")
    assert "chase" in learner.slot("input")
    learner.click("button", "Next")
    assert "Different outputs" in learner.slot("verdict") and "chase" in learner.slot("input")
    learner.click("button", "Next")
    summary = learner.frame.locator(STEP)
    assert "2 of 3" in summary.inner_text()
    learner.click("link", "Without ReLU")
    assert learner.column("output").tolist() == [3, -2] and not sees_verdict(learner)
    assert not learner.frame.locator("[data-notice]").is_visible()


def test_a_teachers_lesson_works_in_a_plain_export_on_a_phone(visit, own_file):
    learner = visit(own_file.as_uri(), **PHONE)
    take_own_lesson(learner)
    assert learner.frame.locator("nav .views a").count() == 2


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Opens a text as the lesson of one server, whose teacher keeps saving the file."""
    file = tmp_path_factory.mktemp("served") / "lesson.md"
    file.write_text("## Soon")
    with widget_serve("--lesson", file) as server:
        yield lambda text: file.write_text(text, encoding="utf-8") and server.url


def test_a_served_lesson_works_and_outlives_a_mistake_in_its_file(visit, served):
    text = OWN.read_text(encoding="utf-8")
    take_own_lesson(visit(served(text)))
    learner = visit(served(text.replace("layers=1", "layers=3")))
    assert "lesson.md: Line 25: " in learner.frame.locator("[data-mistake]").inner_text()
    assert title(learner) == "Our network"


def test_a_step_shows_the_folded_controls_and_figures_that_it_needs(visit, served):
    links = "[a](?view=collapse) [b](?token=1&marked=3)\n## B\n[c](?view=collapse#grid)"
    learner = visit(served(f"## A\n{links} [d](?figure=output&notation=columns)"))
    shown = learner.frame.locator(".view [data-setting]:visible, .view [data-plot]:visible")

    def names():
        return set(shown.evaluate_all("all => all.map(e => e.dataset.setting ?? e.dataset.plot)"))

    stage = {"network_plot"}
    assert names() == stage | {"token", "marked", "weights_plot"}
    learner.click("button", "Next")
    assert names() == stage | {"square_plot", "grid_plot"} and in_sight(learner, ".squares")
    learner.click("link", "d")
    assert names() == {"network_plot"} and "notation=columns" in learner.address()
    learner.click("button", "Previous")
    assert stage < names() and "notation" not in learner.address()


def test_a_quiz_step_keeps_its_answers_until_the_lesson_starts_again(visit, served):
    learner = visit(served("## A\n[a](?view=collapse)\n## B\n[b](?view=quiz)") + "?present=1")
    page, question = learner.frame, learner.frame.locator(".questions > li:visible")
    for _ in range(3):  # The last two reach a quiz that is not there yet.
        page.keyboard.press("PageDown")
    learner.settle()
    question.get_by_role("radio").first.check()
    learner.settle()
    learner.click("link", "See it")
    learner.click("link", "← Back to Quiz")
    assert title(learner) == "B" and question.get_attribute("value") == "3"
    learner.click("button", "Previous")
    learner.click("button", "Next")
    assert question.get_by_role("radio").first.is_checked()
    learner.click("button", "Next")
    learner.click("button", "Start again")
    learner.click("button", "Next")
    assert question.get_attribute("value") == "1" and not page.locator(".feedback").count()


def test_see_it_keeps_the_way_back_to_its_question_in_sight(visit, url):
    learner = visit(f"{url}?view=quiz", **PHONE)
    eighth = ".questions > li:nth-child(8)"
    learner.frame.locator(f"{eighth} input").first.check()
    learner.settle()
    for go_back in (learner.frame.go_back, learner.frame.locator(".back a").tap):
        learner.click("link", "See it")
        assert in_sight(learner, ".back a")
        go_back()
        learner.frame.wait_for_selector('.lesson[data-open="quiz"]:not(.asking)')
        assert in_sight(learner, f"{eighth} .see")


def test_a_teachers_lesson_is_presented_with_the_arrow_keys(visit, own_file):
    learner = visit(f"{own_file.as_uri()}?present=1")
    seen = []
    for key in ["ArrowRight"] * 3 + ["ArrowLeft", "PageDown", " ", "ArrowLeft", "PageUp"]:
        learner.frame.keyboard.press(key)
        learner.settle()
        seen.append((title(learner), sees_verdict(learner), learner.column("input").tolist()))
        assert in_sight(learner, ".tour") and in_sight(learner, STAGE)
    asked, shown = ("Another input", False, [3, 1]), ("Another input", True, [3, 1])
    changed = ("Another input", True, [1, 2])
    following, first = ("Without ReLU", False, [3, 1]), ("Our network", True, [1, 1])
    assert seen == [asked, shown, changed, shown, changed, following, shown, first]
