"""Whatever fails, the page recovers, or says what happened and offers Reload."""

from playwright.sync_api import expect

from ffn_widget.ui.link import Link
from tests.driver import Learner, framed
from tests.figures import travel
from tests.servers import static_site, system_chromium

BREAK_ONCE = """() => {
    const { stringify } = JSON;
    JSON.stringify = () => {
        JSON.stringify = stringify;
        throw new Error("Broken on purpose");
    };
}"""


def test_a_script_error_is_told_and_the_next_click_works(visit, url):
    learner = visit(url, strict=False)
    learner.role("radio", "ReLU").evaluate(f"radio => {{ ({BREAK_ONCE})(); radio.click(); }}")
    fault = learner.frame.locator("[data-fault]")
    expect(fault.get_by_role("button", name="Reload")).to_be_visible()
    learner.see_the_collapse()
    expect(learner.frame.locator('[data-connection="slow"]')).to_be_hidden()


def test_a_link_that_does_not_fit_a_short_sentence_opens_and_one_that_is_refused_says_so(
    visit, live
):
    learner = visit(f"{live}?sentence=Hello&tour=7")
    learner.click("button", "Next")
    assert Link.parse(learner.address()).settings["token"] == "1"
    travel(learner, "?view=collapse&expansion=99")
    expect(learner.frame.locator("[data-notice]")).to_contain_text("99")
    learner.see_the_collapse()


def test_a_live_frame_works_after_back_from_the_browsers_cache(browser, live, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{live}" width=900 height=700></iframe>')
    (tmp_path / "other.html").write_text("<p>Another page")
    caching = browser.browser_type.launch(
        executable_path=system_chromium(), ignore_default_args=["--disable-back-forward-cache"]
    )
    with static_site(tmp_path) as site:
        page = caching.new_page()
        page.goto(site.replace("127.0.0.1", "localhost"))
        framed(page).choose("ReLU")
        # What a browser does to a page that it puts away and brings back.
        frame = page.frames[1]
        with frame.expect_navigation():
            frame.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
        expect(Learner(frame).role("radio", "ReLU")).to_be_checked()
        page.goto(page.url + "other.html")
        page.go_back(wait_until="commit")
        inside = page.frame_locator("iframe")
        expect(inside.get_by_role("radio", name="ReLU")).to_be_checked()
        inside.get_by_role("radio", name="none").check()
        expect(inside.locator(".verdict")).to_contain_text("Same output")
    caching.close()


def test_a_framed_tour_and_quiz_resume_after_the_course_page_is_reloaded(course_page, url):
    frames = (
        f'<iframe src="{url}?{query}&embed=1" width=700 height=340 loading="lazy"></iframe>'
        for query in ("tour=1", "view=quiz")
    )
    page = course_page("".join(frames))
    framed(page, "iframe >> nth=0").click("button", "Next")
    framed(page, "iframe >> nth=1").choose("No, the biases prevent it")
    page.reload()
    expect(framed(page, "iframe >> nth=0").frame.locator("[data-place]")).to_contain_text("Step 2")
    quiz = framed(page, "iframe >> nth=1")
    expect(quiz.role("radio", "No, the biases prevent it")).to_be_checked()
    quiz.click("button", "More")
    quiz.click("button", "Reset")
    expect(quiz.role("radio", "No, the biases prevent it")).not_to_be_checked()
