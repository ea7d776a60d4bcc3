"""Whatever fails, the page recovers, or says what happened and offers Reload."""

from functools import partial
from urllib.parse import urljoin

import pytest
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
# Playwright loses a frame that comes back from the browser's cache, so the course page looks in.
IN_FRAME = """async (selector) => {
    const lessonIn = (node) => node.querySelector(".lesson[data-open]:not(.asking)") ??
        [...node.querySelectorAll("*")].map((e) => e.shadowRoot && lessonIn(e.shadowRoot))
            .find(Boolean);
    for (let tries = 0; tries < 600; tries++) {
        const found = frames[0] && !frames[0].isOld &&
            lessonIn(frames[0].document)?.querySelector(selector);
        if (found) return found;
        await new Promise((resume) => setTimeout(resume, 100));
    }
    throw new Error(`The frame never showed ${selector}.`);
}"""


def serve_html(html, route):
    route.fulfill(body=html, content_type="text/html")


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


def test_a_live_frame_works_after_back_from_the_browsers_cache(browser, live):
    caching = browser.browser_type.launch(
        executable_path=system_chromium(), ignore_default_args=["--disable-back-forward-cache"]
    )
    page = caching.new_page()
    pages = {"course": f'<iframe src="{live}" width=900 height=700></iframe>', "other": "<p>Other"}
    for name, html in pages.items():
        page.route(f"**/{name}", partial(serve_html, html))
    page.goto(urljoin(live, "course"))
    framed(page).choose("ReLU")
    # What a browser does to a page that it puts away and brings back.
    frame = page.frames[1]
    with frame.expect_navigation():
        frame.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(Learner(frame).role("radio", "ReLU")).to_be_checked()
    frame.evaluate("window.isOld = true")
    page.goto(urljoin(live, "other"))
    page.go_back(wait_until="commit")
    page.evaluate(f"({IN_FRAME})('[value=relu]:checked').then(Boolean)")
    page.evaluate(f"({IN_FRAME})('[value=none]').then((radio) => radio.click())")
    verdict = page.evaluate(f"({IN_FRAME})('.verdict').then((verdict) => verdict.textContent)")
    assert "Same output" in verdict
    caching.close()


@pytest.fixture
def page_with_storage(browser, tmp_path):
    """Some builds of Chromium block other sites' cookies, and with them a frame's storage."""
    (tmp_path / "profile/Default").mkdir(parents=True)
    (tmp_path / "profile/Default/Preferences").write_text(
        '{"profile": {"cookie_controls_mode": 0}}'
    )
    context = browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=system_chromium()
    )
    yield context.new_page()
    context.close()


@pytest.mark.journey
def test_frames_on_another_site_resume_after_a_reload(page_with_storage, url, tmp_path):
    page, lesson = page_with_storage, url.replace("127.0.0.1", "localhost")
    frames = (
        f'<iframe src="{lesson}?{query}&embed=1" width=700 height=340 loading="lazy"></iframe>'
        for query in ("tour=1", "view=quiz")
    )
    (tmp_path / "index.html").write_text("".join(frames))
    with static_site(tmp_path) as site:
        page.goto(site)
        framed(page, "iframe >> nth=0").click("button", "Next")
        framed(page, "iframe >> nth=1").choose("No, the biases prevent it")
        page.reload()
    expect(framed(page, "iframe >> nth=0").frame.locator("[data-place]")).to_contain_text("Step 2")
    quiz = framed(page, "iframe >> nth=1")
    expect(quiz.role("radio", "No, the biases prevent it")).to_be_checked()
    quiz.click("button", "More")
    quiz.click("button", "Reset")
    expect(quiz.role("radio", "No, the biases prevent it")).not_to_be_checked()
