"""A packaged lesson, in scorm-again (an independent run-time) and in a stand-in for Moodle."""

import json
import shutil
import zipfile
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.driver import framed
from tests.helpers import ROOT, command
from tests.servers import static_site
from tests.tour.lecture import write_lecture

STEP = ".tour article:not([hidden])"
STATUS = "[data-gradebook] p:visible"
# Its frame is as large as Moodle's.
COURSE = """<!DOCTYPE html><title>Course</title><link rel="icon" href="data:,">
<script src="scorm12.min.js"></script>
<script>
  window.API = new Scorm12API({lmsCommitUrl: "commit", dataCommitFormat: "flattened", logLevel: 5});
  API.loadFromFlattenedJSON(%s);
</script>
<iframe src="package/index.html" width="851" height="720"></iframe>"""
MOODLE = """<!DOCTYPE html><title>Moodle</title><link rel="icon" href="data:,">
<script type="module">
  import { Moodle } from "./moodle.js";
  window.moodle = new Moodle();
  window.launch = (button, query) => {
    document.querySelector("iframe")?.remove();
    window.API = moodle.launch(button);
    const frame = { src: `package/index.html?${query}`, width: 1100, height: 720 };
    document.body.append(Object.assign(document.createElement("iframe"), frame));
  };
</script>"""


def unpacked(lesson):
    folder = lesson.parent
    done = command("export", folder / "week3.zip", "--lesson", lesson)
    assert done.returncode == 0 and "does not work" not in done.stderr, done.stderr
    zipfile.ZipFile(folder / "week3.zip").extractall(folder / "package")
    shutil.copy(ROOT / "node_modules/scorm-again/dist/scorm12.min.js", folder)
    shutil.copy(ROOT / "tests/script/moodle.js", folder)
    (folder / "moodle.html").write_text(MOODLE)
    return folder


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    folder = unpacked(write_lecture(tmp_path_factory.mktemp("lecture")))
    with static_site(folder) as site:
        yield folder, site


class Course:
    """A learning system's server. It has only what was committed to it."""

    def __init__(self, site, page):
        self.site, self.page, self.record, self.is_down = site, page, {}, False
        page.route("**/commit", self._commit)
        page.route("**/course", self._launch)

    def _commit(self, route):
        if self.is_down:
            return route.fulfill(status=503)
        self.record |= route.request.post_data_json
        return route.fulfill(json={"result": True, "errorCode": 0})

    def _launch(self, route):
        route.fulfill(body=COURSE % json.dumps(self.record), content_type="text/html")

    def open(self):
        self.page.goto(f"{self.site}/course")
        return framed(self.page)

    def core(self, *names):
        return [self.record[f"cmi.core.{name}"] for name in names]

    def interactions(self, field):
        count = sum(name.endswith(".result") for name in self.record)
        return [self.record[f"cmi.interactions.{n}.{field}"] for n in range(count)]


def title(learner):
    return learner.frame.locator(f"{STEP} h2").inner_text()


def go_on(learner, *moves):
    """A number chooses that answer, and None presses Next."""
    for move in moves:
        if move is None:
            learner.click("button", "Next")
        else:
            learner.frame.locator(f"{STEP} .guesses button").nth(move).click()


def test_the_package_names_its_one_page_and_holds_no_private_note(lecture):
    archive = zipfile.ZipFile(lecture[0] / "week3.zip")
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    (resource,) = manifest.iterfind(".//{*}resource")
    assert archive.namelist() == ["imsmanifest.xml", resource.get("href")]
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert manifest.findtext(".//{*}item/{*}title") == "Week 3: what an activation buys"
    assert b"Private:" not in archive.read("index.html")


def test_a_lecture_is_half_done_left_resumed_and_finished(lecture, new_page):
    course, asked = Course(lecture[1], new_page()), []
    course.page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    learner = course.open()
    assert course.core("lesson_status", "exit", "score.raw") == ["incomplete", "suspend", ""]
    go_on(learner, None, None, None, 0, None, None, 0)
    assert course.core("lesson_location", "score.raw") == ["6", "25"]
    assert {name for name in asked if len(name) < 40} == {
        "course",
        "scorm12.min.js",
        "index.html",
        "commit",
    }
    course.page.locator("iframe").evaluate("frame => frame.src = 'about:blank'")
    course.page.wait_for_function("API.isTerminated()")

    record, course = course.record, Course(lecture[1], new_page())  # on another computer
    course.record = record
    learner = course.open()
    assert title(learner) == "A grid" and not learner.frame.locator(STATUS).count()
    learner.click("button", "Previous")
    learner.click("button", "Previous")
    learner = course.open()  # A reload gives no second try.
    assert title(learner) == "Merge them"
    assert not learner.frame.locator(f"{STEP} .guesses button:enabled").count()
    go_on(learner, None, None, None, 1, None, None, None, None)
    assert course.core("lesson_status") == ["incomplete"]
    assert "make the predictions" in learner.frame.locator(STEP).inner_text()
    assert not learner.role("button", "Start again").is_visible()
    learner.click("link", "As the book writes it")
    go_on(learner, 1)
    assert course.core("lesson_status", "score.raw", "score.max") == ["completed", "75", "100"]
    assert course.interactions("id") == ["step-4", "step-6", "step-7", "step-8"]
    assert course.interactions("result") == ["wrong", "correct", "correct", "correct"]
    assert course.interactions("student_response") == ["a", "a", "b", "b"]


def test_it_says_when_nothing_is_recorded_and_makes_up_for_a_failed_save(lecture, new_page, visit):
    alone = visit(f"{lecture[1]}/package/index.html?present=1")
    for _ in range(2):
        alone.frame.keyboard.press("PageDown")
    alone.settle()
    assert alone.frame.locator(".lesson").evaluate("e => e.scrollHeight - e.clientHeight") <= 1
    assert "Nothing is recorded" in alone.frame.locator(STATUS).inner_text()
    assert title(alone) == "The network"

    course = Course(lecture[1], new_page())
    learner = course.open()
    course.is_down = True
    go_on(learner, None, None, None, 1)
    assert "may not have saved" in learner.frame.locator(STATUS).inner_text()
    course.is_down = False
    learner.click("button", "Try again")
    assert course.core("score.raw") == ["25"] and course.interactions("result") == ["correct"]
    assert not learner.frame.locator(STATUS).count()

    with learner.frame.expect_navigation():  # This run-time begins no second session.
        learner.frame.evaluate("location.reload()")
    learner.settle()
    assert "Nothing is being recorded" in learner.frame.locator(STATUS).inner_text()
    assert course.core("score.raw") == ["25"] and title(learner) == "Merge them"


@pytest.mark.journey
def test_in_moodle_no_preview_key_or_lost_connection_costs_a_grade(lecture, new_page):
    page = new_page()
    page.goto(f"{lecture[1]}/moodle.html")

    def launch(button, query=""):
        page.evaluate("([button, query]) => launch(button, query)", [button, query])
        return framed(page)

    assert "a preview" in launch("Preview").frame.locator(STATUS).inner_text()
    learner = launch("Enter", "present=1")
    for _ in range(14):
        learner.frame.locator(f"{STEP} h2").press("ArrowRight")
    assert title(learner) == "Your predictions"
    assert page.evaluate("moodle.grade") == ["incomplete", None]

    learner = launch("Enter")
    learner.click("link", "Merge them")
    assert not learner.role("button", "Leave").is_visible()
    go_on(learner, 1, None, None, 0, None, 1, None)
    page.evaluate("moodle.connection = 'down'")
    page.context.set_offline(True)
    go_on(learner, 1)
    assert "may not have saved" in learner.frame.locator(STATUS).inner_text()
    assert page.evaluate("moodle.grade") == ["incomplete", 75]
    page.evaluate("moodle.connection = 'up'")
    page.context.set_offline(False)
    expect(learner.frame.locator(STATUS)).to_have_count(0)
    assert page.evaluate("moodle.grade") == ["completed", 100]
    go_on(learner, None, None, None)
    assert "check your grade" in learner.frame.locator(STEP).inner_text()
