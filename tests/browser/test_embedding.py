import gzip
import html
import random
import re
from contextlib import suppress

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import TimeoutError, expect

from ffn_widget.core.toy import ToyBlock
from ffn_widget.ui.link import Link
from ffn_widget.views import VIEWS
from tests.driver import Learner, framed
from tests.figures import FIGURES, open_share, travel
from tests.helpers import TINY, Shown, command

OVERFLOW = """() => { const page = document.documentElement;
    return [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight] }"""
LABELS = {"none": "none", "relu": "ReLU", "gelu": "GELU", "gelu_tanh": "tanh-GELU"}


def iframe(url, attributes=""):
    return f'<iframe src="{url}" width="700" height="500" {attributes}></iframe>'


def test_a_course_page_frames_the_live_and_the_exported_widget(course_page, live, exported):
    page = course_page(
        iframe(f"{live}?embed=1", "id=live")
        + iframe(f"{exported}?embed=1", 'id=exported sandbox="allow-scripts"')
    )
    learners = [framed(page, "#live"), framed(page, "#exported")]
    assert page.evaluate("[document.activeElement.tagName, history.length]") == ["BODY", 2]
    for learner in learners:
        learner.see_the_collapse()
    assert page.evaluate("history.length") == 2


@pytest.mark.exhaustive
def test_live_and_exported_agree_with_the_core_on_a_random_walk(visit, live, exported):
    learners, chance, block = [visit(live), visit(exported)], random.Random(0), ToyBlock.seeded(0)
    words = ["Every", "effort", "moves", "you"]
    for _ in range(12):
        activation, merged = chance.choice(list(LABELS)), chance.random() < 0.5
        expansion, token = chance.randint(1, 8), chance.randrange(4)
        x, ffn = block.ffn_input(words)[token], block.ffn(expansion, activation)
        for learner in learners:
            learner.choose(LABELS[activation], "1 layer" if merged else "2 layers", words[token])
            learner.slide("Expansion factor", expansion)
            assert_allclose(
                learner.column("output"), (ffn.collapse() if merged else ffn)(x), atol=1e-9
            )
            assert_allclose(
                learner.column("hidden"), [] if merged else ffn.trace(x).hidden, atol=1e-9
            )
        assert learners[0].slot("verdict") == learners[1].slot("verdict")


def test_the_whole_lesson_is_small_and_works_from_a_file_with_no_request(new_page, export_file):
    assert len(gzip.compress(export_file.read_bytes())) < 2_500_000
    page, requests = new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(export_file.as_uri())
    learner = Learner(page)
    learner.see_the_collapse()
    expect(page.get_by_text("holds prepared results")).to_have_count(1)
    for view in VIEWS:
        learner.go(view)
    assert requests == [export_file.as_uri()]


def shared(learner, field="#share-link"):
    """The link in one of Share's fields, as Python reads it."""
    open_share(learner)
    text = learner.frame.input_value(field)
    return Link.parse(re.search('src="(.*?)"', text)[1] if text.startswith("<") else text)


def test_flags_set_the_starting_state_and_shares_links_name_it(visit, tmp_path):
    flags = ["--sentence", "Ça va bien", "--seed", 5, "--view", "collapse", "--view", "hand"]
    flags += ["--set", "token=2", "--set", "activation=ReLU", "--set", "w1=3;-1"]
    command("export", tmp_path / "ffn.html", *flags)
    x = ToyBlock.seeded(5).ffn_input(["Ça", "va", "bien"])[2]
    learner = visit((tmp_path / "ffn.html").as_uri())
    assert_allclose(learner.column("output"), ToyBlock.seeded(5).ffn(4, "relu")(x), atol=1e-9)
    for view in ("collapse", "hand"):
        learner.go(view)
        for field in ("#share-link", "#share-snippet", "#share-figure-snippet"):
            elsewhere = Shown(view, **shared(learner, field).settings)
            assert_allclose(elsewhere.column("output"), learner.column("output"), atol=1e-9)
    again = visit(learner.frame.input_value("#share-link"))
    assert_allclose(again.column("output"), learner.column("output"))
    assert again.frame.locator("[data-notice]").is_hidden()


def test_a_teacher_exports_their_own_model_and_prompts(visit, tmp_path):
    flags = ["--model", TINY / "gpt2", "--prompt", "A cat", "--prompt", "</script><b>"]
    command("export", tmp_path / "ffn.html", "--view", "model", *flags)
    assert str(TINY) not in (tmp_path / "ffn.html").read_text()
    learner = visit((tmp_path / "ffn.html").as_uri())
    learner.role("combobox", "Example").select_option(label="</script><b>")
    learner.click("link", "silence the 5 units")
    learner.choose("ReLU")
    assert "5 units" in learner.slot("controls")
    assert "Block 2 runs with ReLU." in learner.slot("controls")
    link = shared(learner)  # Elsewhere, the example's number would stand for another prompt.
    assert link.settings["prompt"] == "</script><b>" and "example" not in link.settings
    again = visit(learner.frame.input_value("#share-link"))
    assert again.slot("controls") == learner.slot("controls")


@pytest.mark.parametrize(("width", "height"), [(700, 500), (525, 450), (360, 500)])
def test_the_collapse_fits_a_small_frame(visit, url, width, height):
    learner = visit(f"{url}?embed=1", width=width, height=height)
    for name in ("none", "1 layer", "tanh-GELU", "2 layers"):
        learner.choose(name)
        assert learner.frame.evaluate(OVERFLOW) == [0, 0]
    link = learner.role("link", "Open full size ↗").get_attribute("href")
    assert "activation=gelu_tanh" in link and "embed" not in link


def test_a_long_sentence_still_fits_the_frame(visit, live):
    learner = visit(f"{live}?embed=1&sentence={'lengthy+' * 48}", width=700, height=500)
    assert learner.frame.evaluate(OVERFLOW) == [0, 0]


@pytest.mark.exhaustive
def test_every_snippet_shows_its_view_or_figure_without_scrolling(visit, exported):
    """One window stands for each frame, which is much quicker than loading them."""
    teacher, viewer, scrolling = visit(exported), visit(f"{exported}?embed=1"), []
    for view in VIEWS:
        travel(teacher, f"?view={view}")
        open_share(teacher)
        snippets = [teacher.frame.input_value("#share-snippet")]
        for name in FIGURES.get(view, []):
            teacher.frame.select_option("#share-figure", name)
            snippets.append(teacher.frame.input_value("#share-figure-snippet"))
        for snippet in snippets:
            frame = dict(re.findall(r'(\w+)="(.*?)"', snippet))
            assert frame["title"] and "sentence" not in frame["src"]
            travel(viewer, html.unescape(frame["src"]))
            expect(viewer.frame.locator(f".view.{view}")).to_be_visible()
            expect(viewer.frame.locator("nav")).to_be_hidden()
            for width in (343, 375, 700):
                viewer.frame.set_viewport_size({"width": width, "height": int(frame["height"])})
                with suppress(TimeoutError):  # The plots take a moment to shrink.
                    viewer.frame.wait_for_function(f"({OVERFLOW})()[0] == 0", timeout=5000)
                if any(overflow := viewer.frame.evaluate(OVERFLOW)):
                    scrolling.append((view, frame["title"], width, overflow))
    assert scrolling == []


@pytest.mark.parametrize(
    "height",
    [
        "data.subject === 'lti.frameResize' && data.height",
        "data.context === 'h5p' && data.action === 'resize' && data.scrollHeight",
    ],
    ids=["canvas", "h5p"],
)
def test_a_course_page_that_listens_gets_a_height_that_settles(course_page, live, height):
    listener = f"""onmessage = ({{ data }}) => {{
        const height = {height};
        if (height) document.querySelector("iframe").style.height = height + "px";
    }}"""
    fits = "Math.abs(document.body.offsetHeight - innerHeight) <= 1"
    heights = []
    for first in (150, 900):
        frame = f'<iframe src="{live}?embed=1" width=700 height={first}></iframe>'
        learner = framed(course_page(f"<script>{listener}</script>{frame}"))
        learner.frame.wait_for_timeout(500)
        learner.frame.wait_for_function(fits)
        heights.append(learner.frame.evaluate("innerHeight"))
    assert heights[0] == heights[1]
    learner.click("button", "More")
    learner.frame.wait_for_function(f"{fits} && innerHeight > {heights[0] + 100}")


def test_slides_get_the_keys_that_the_widget_does_not_use(new_page, exported):
    (page := new_page()).goto(exported.rpartition("/")[0])  # the host's own list of its files
    listener = "keys = []; document.onkeydown = (e) => { keys.push(e.keyCode); return false }"
    page.set_content(f"<script>{listener}</script>{iframe(f'{exported}?embed=1')}")
    learner = framed(page)
    learner.choose("none")
    page.keyboard.press("ArrowRight")
    assert learner.role("radio", "ReLU").is_checked()
    learner.role("slider", "Expansion factor").focus()
    page.keyboard.press("PageDown")
    assert page.evaluate("keys") == [34]
    assert learner.role("slider", "Expansion factor").input_value() == "4"


def test_share_says_when_a_link_is_too_long(visit, live):
    learner = visit(f"{live}?view=memory")
    open_share(learner)
    warning = learner.frame.locator("[data-long-address]")
    expect(warning).to_be_hidden()
    learner.unfold()
    field = learner.frame.locator('[data-setting="facts"] textarea')
    field.fill("\n".join(f"{'元素' * 12}{n}, {n % 2}" for n in range(40)))
    field.press("Enter")
    expect(warning).to_be_visible()
    assert f"{len(learner.frame.input_value('#share-link')):,}" in warning.inner_text()


def test_the_theme_parameter_overrides_the_systems(visit, url):
    for query, colour in (("", "rgb(20, 23, 28)"), ("theme=light", "rgb(255, 255, 255)")):
        page = visit(f"{url}?{query}", color_scheme="dark").frame
        expect(page.locator(".lesson")).to_have_css("background-color", colour)


def test_copying_without_permission_selects_the_code(course_page, url):
    learner = framed(course_page(iframe(f"{url}?view=code&embed=1")))
    learner.click("button", "Copy code")
    expect(learner.frame.get_by_text("The text is selected")).to_be_visible()
    assert "class FeedForward(nn.Module)" in learner.frame.evaluate("getSelection().toString()")


def test_the_wheel_over_a_framed_plot_scrolls_the_course_page(course_page, url):
    page = course_page(iframe(f"{url}?embed=1") + '<p style="height: 3000px">')
    framed(page).frame.locator(".picture").hover()
    page.mouse.wheel(0, 300)
    page.wait_for_function("scrollY > 100")
