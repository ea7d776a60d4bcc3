"""`export --python`, with the real runtime. The first run downloads it."""

import gzip
import html
import json
import re
import shutil
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from safetensors.numpy import save_file

from ffn_widget.cli.network_file import read_network
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import VIEWS, Course, showing
from tests.driver import Learner, framed
from tests.elements import Element
from tests.firefox import firefox
from tests.helpers import MARKUP, Shown, cases, command
from tests.servers import static_site
from tests.walks import BAD, add_probe, essence, walk

SLOW = 180_000  # ms for Python to start, on a busy machine
SENTENCE = "My own five short words"
TYPED = {
    "sentence": [SENTENCE, "naïve 猫", MARKUP, "", "w " * 49],
    "seed": ["7", "999,999", *BAD[:2]],
    "row": ["1 2 3 4 5 6 7 8", "[-30, 0.5, 1e-3, 4, 5, 6, 7, 1000]", "sqrt(2) 1", *BAD[2:4]],
    "own_d": ["1", "12288", "0", "banana"],
    "config": [*(json.dumps(case["config"]) for case in cases("parameters")[:3]), "{", "gpt2"],
    "weights": ["these", "banana"],
    "w1": ["1,-1;2,0.5", "1,-1,2;0,1,1", "1,2,3"],
    "w2": ["1,0;3,1", "1/3 1; 0 1; 1 1"],
    "b1": ["0,1", "banana"],
    "step": ["0", "5", "20", "3"],
    "x": ["1,2", "-0.5 40", "1"],
}
PROBE = """
import { Python } from "./python/python.js";
const python = new Python(JSON.parse(document.getElementById("boot").text).runtime, "");
const started = new Promise((resume) => {
  python.onChange.add(() => python.state !== "starting" && resume());
});
python.start("collapse");
globalThis.probe = async (request) => {
  await started;
  let reply;
  do reply = await python.ask(request, window);
  while (reply.waiting);
  return reply;
};
globalThis.python = python;
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    file = tmp_path_factory.mktemp("site") / "week 3" / "ffn.html"
    file.parent.mkdir()
    result = command("export", file, "--python")
    assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
    frame = '<iframe src="week 3/ffn.html" sandbox="allow-scripts" width="1100" height="650">'
    (file.parent.parent / "course.html").write_text(f"<!DOCTYPE html>{frame}</iframe>")
    return file


@pytest.fixture(scope="module")
def runtime(file):
    [runtime] = set(file.parent.iterdir()) - {file}
    return runtime


@pytest.fixture(scope="module")
def site(file):
    with static_site(file.parent.parent) as url:
        yield url


@pytest.fixture
def url(site):
    return f"{site}/week%203/ffn.html"


def answered(learner):
    learner.frame.wait_for_selector('[data-python="ready"]:not(.asking)', timeout=SLOW)


def requests_of(page):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    return lambda: [url.rpartition("/")[2] for url in asked if not url.startswith("data:")]


def test_a_learner_types_a_sentence_and_weights_and_sends_a_link(new_page, url, runtime):
    page, waiting = new_page(), []
    requests = requests_of(page)
    page.route("**/*.js", lambda route: waiting.append(route))
    page.goto(url)
    learner = Learner(page)
    learner.see_the_collapse()
    assert requests() == ["ffn.html"]

    learner.type("Sentence", SENTENCE)
    expect(page.get_by_text("Loading Python")).to_be_visible()
    learner.see_the_collapse()  # on the stored frames
    learner.choose("ReLU")
    waiting[0].continue_()
    answered(learner)
    expected = Shown("collapse", sentence=SENTENCE, activation="relu", layers=1)
    assert_allclose(learner.column("output"), expected.column("output"), atol=1e-9)
    assert learner.role("textbox", "Sentence").input_value() == SENTENCE
    learner.see_the_collapse()

    learner.go("hand")
    learner.type("W₁ row 1, column 1", "1,-1;2,3")
    learner.type("W₂ row 1, column 1", "1,2;0,5")
    for name, text in {"b₁ entry 1": 0, "b₁ entry 2": 0, "x1": -3, "x2": 1}.items():
        learner.type(name, str(text))
    # x W₁ = (−1, 6), so ReLU changes the output, and without it the layers merge.
    outputs = {"ReLU": ([0, 30], [-1, 28]), "none": ([-1, 28], [-1, 28])}
    for activation, (two, one) in outputs.items():
        learner.choose(activation, "2 layers")
        assert learner.column("output").tolist() == two
        learner.choose("1 layer")
        assert learner.column("output").tolist() == one
    assert requests() == ["ffn.html", runtime.name]

    learner.click("button", "Share")
    (other := new_page()).goto(page.input_value("#share-link"))
    answered(friend := Learner(other))
    assert friend.column("output").tolist() == [-1, 28]
    assert friend.role("textbox", "W₂ row 2, column 2").input_value() == "5"
    other.wait_for_url("**/*w1=1,-1;2,3*")
    other.goto(page.url)  # The address bar holds the other views as well.
    answered(friend)
    friend.go("collapse")
    assert friend.role("textbox", "Sentence").input_value() == SENTENCE


def test_a_link_holds_a_choice_that_only_its_own_sentence_offers(visit, url):
    answered(learner := visit(f"{url}?view=tokens&sentence={SENTENCE}&token=4"))
    assert learner.role("radio", "words").is_checked()
    assert learner.frame.locator("[data-notice]").is_hidden()
    learner.go("model")
    expect(learner.frame.locator(".view.model")).to_contain_text("holds prepared results")


def test_clicks_while_a_links_weights_are_loading_apply_to_those_weights(new_page, url):
    page, waiting = new_page(), []
    page.route("**/*.js", lambda route: waiting.append(route))
    link = {"preset": "xor", "w1": "2,1;-1,3", "backward": "1"}
    page.goto(f"{url}?view=hand&{urlencode(link)}")
    (learner := Learner(page)).choose("GELU")
    learner.click("button", "Take a step")
    waiting[0].continue_()
    answered(learner)
    step = Shown("hand", activation="gelu", **link).pieces["html step"]
    stepped = dict(parse_qsl(html.unescape(re.search(r'data-set="(.*?)"', step)[1])))
    expected = Shown("hand", **link | stepped | {"activation": "gelu"})
    assert_allclose(learner.column("output"), expected.column("output"), atol=1e-6)


def test_two_elements_share_a_python_that_has_the_teachers_network(new_page, tmp_path):
    draw = np.random.default_rng(0).normal
    shapes = {"gate_proj": (6, 4), "up_proj": (6, 4), "down_proj": (4, 6)}
    state = {f"{name}.weight": draw(size=shape) for name, shape in shapes.items()}
    save_file(state, network := tmp_path / "ffn.safetensors")
    flags = ["--view", "gating", "--ffn", network, "--python"]
    assert command("export", f"{tmp_path}/ffn/", *flags).returncode == 0
    sizes = (777, 5000)
    (tmp_path / "index.html").write_text(
        '<script src="ffn/ffn-widget.js"></script>'
        + "".join(f'<ffn-widget own_d="{d}"></ffn-widget>' for d in sizes)
    )
    lesson = Lesson(Course(network=read_network(network)))
    with static_site(tmp_path) as site:
        requests = requests_of(page := new_page())
        page.goto(site)
        for number, d in enumerate(sizes):
            figure, expected = Element(page, number), Shown("gating", lesson, own_d=d, gate="relu")
            field = figure.host.locator("#gating-own_d")
            expect(field).to_have_value(str(d), timeout=SLOW)
            figure.host.locator('[data-python="ready"]:not(.asking)').wait_for(timeout=SLOW)
            figure.set(gate="relu")  # so that Python makes the bars too
            assert_allclose(
                figure.column("gated_output"), expected.column("gated_output"), atol=1e-9
            )
            assert figure.host.locator("[data-notice]").is_hidden()
    assert sum(name.startswith("ffn-python") for name in requests()) == 1


def test_a_bad_link_gets_a_notice_and_what_is_being_typed_stays(visit, url):
    learner = visit(f"{url}?view=collapse&sentence=a+b&seed=banana")
    learner.role("textbox", "Sentence").fill("Half a thou")
    answered(learner)
    notice = learner.frame.locator("[data-notice]").inner_text()
    assert Shown("collapse", seed="banana").errors["seed"] in notice
    assert learner.role("textbox", "Sentence").input_value() == "Half a thou"


def test_from_a_file_a_sentence_follows_the_learner_to_another_view(new_page, file, runtime):
    requests = requests_of(page := new_page())
    page.goto(file.as_uri())
    (learner := Learner(page)).type("Sentence", SENTENCE)
    learner.go("tokens")
    answered(learner)
    learner.choose("short")
    assert requests() == ["ffn.html", runtime.name]


def test_in_a_sandbox_a_mistake_gets_the_live_message(new_page, site, runtime):
    requests = requests_of(page := new_page())
    page.goto(f"{site}/course.html")
    (learner := framed(page)).type("Seed", "-4")
    answered(learner)
    expect(learner.frame.get_by_text(Shown("collapse", seed=-4).errors["seed"])).to_be_visible()
    assert learner.role("textbox", "Seed").input_value() == "-4"
    assert set(requests()) - {"favicon.ico"} == {"course.html", "ffn.html", runtime.name}


def test_in_firefox(file, site, url):
    with firefox() as tab:
        for address in (file.as_uri(), url, f"{site}/course.html"):
            tab.goto(address)
            if address.endswith("course.html"):
                tab.enter_frame()
            tab.settle()
            tab.evaluate("() => document.querySelector('.refinements').open = true")
            tab.type("Sentence", SENTENCE)
            tab.choose("short")
            expected = Shown("collapse", sentence=SENTENCE, token=3).column("output")
            assert_allclose(tab.column("output"), expected, atol=1e-9)


@pytest.mark.parametrize("where", ["site", "file"])
@pytest.mark.parametrize(
    "fault", ["could not be loaded", "is damaged", "forbids WebAssembly", "did not let it run"]
)
def test_without_python_the_page_says_why_and_goes_on(visit, file, runtime, tmp_path, fault, where):
    scripts = "script-src 'self' file: data: 'unsafe-inline'"
    policy = {
        "forbids WebAssembly": scripts,
        "did not let it run": f"{scripts} 'wasm-unsafe-eval'; worker-src 'none'",
    }.get(fault, "")
    meta = f'<head><meta http-equiv="Content-Security-Policy" content="{policy}">'
    (copy := tmp_path / file.name).write_bytes(
        file.read_bytes().replace(b"<head>", meta.encode(), 1)
    )
    if policy:
        shutil.copy(runtime, tmp_path)
    elif fault == "is damaged":
        data = runtime.read_bytes()
        (tmp_path / runtime.name).write_bytes(data[:5_000_000] + b"AAAA" + data[5_000_004:])
    with static_site(tmp_path) as site:
        learner = visit(f"{site}/ffn.html" if where == "site" else copy.as_uri())
        learner.type("Sentence", SENTENCE)
        expect(learner.frame.locator("#collapse-sentence-error")).to_contain_text(
            fault, timeout=SLOW
        )
        assert learner.role("textbox", "Sentence").input_value() == SENTENCE
        learner.see_the_collapse()


def test_a_newer_request_replaces_a_training(new_page, url):
    (page := new_page()).goto(url)
    add_probe(page, PROBE)
    slow = {"view": "training", "changes": {"seed": "5", "width": "32"}}
    progress = """async (request) => {
        await probe({ view: "collapse" });
        let reply;
        do reply = await python.ask(request, window);
        while (reply.waiting && !reply.share);
        await probe({ view: "collapse" });
        return [reply, await python.ask(request, window)];
    }"""
    during, again = page.evaluate(progress, slow)
    assert during["waiting"] == "Training" and 0 < during["share"] < 1
    assert "waiting" in again  # Had it run to its end, it would be remembered.


def same_but_for_rounding(ours, theirs):
    """The last digit may differ, since WebAssembly's exp and sums round in their own way."""
    number = r"[-−]?\d+(?:\.\d+)?(?:e[-−]?\d+)?"
    texts = [json.dumps(piece, ensure_ascii=False) for piece in (ours, theirs)]
    # This caption reports the rounding itself.
    about_rounding = r'<span data-says=."(rounding|identical).">.*?\.</span>'
    texts = [re.sub(about_rounding, "", text) for text in texts]
    found = [[n.replace("−", "-") for n in re.findall(number, text)] for text in texts]
    words = [re.sub(number, "#", text) for text in texts]
    return words[0] == words[1] and np.allclose(*np.array(found, float), rtol=1e-9, atol=1e-9)


def test_the_browsers_python_answers_as_the_native_one_does(new_page, url):
    (page := new_page()).goto(url)
    add_probe(page, PROBE)
    lesson, refused, different = Lesson(), 0, []
    for view in sorted(VIEWS.keys() - set(showing("models"))):
        steps = 6 if view == "training" else 30
        for request, reply in walk(lesson, view, TYPED, steps, {"step": "20"}):
            browsers = essence(page.evaluate("(request) => probe(request)", request))
            natives = json.loads(json.dumps(essence(reply)))
            ours, theirs = browsers.pop("pieces"), natives.pop("pieces")
            assert (browsers, ours.keys()) == (natives, theirs.keys()), request
            # Hundreds of steps magnify rounding, so a training is compared up to step 20.
            for slot in (slot for slot in theirs if slot.startswith("data losses")):
                ours[slot], theirs[slot] = ours[slot][:6], theirs[slot][:6]
            refused += bool(natives["errors"])
            different += [
                (request, ours[slot], theirs[slot])
                for slot in theirs
                if ours[slot] != theirs[slot]
                and not same_but_for_rounding(ours[slot], theirs[slot])
            ]
    assert refused > 20
    assert different == []


def test_exports_share_one_small_runtime_that_holds_its_licences(runtime, tmp_path):
    assert command("export", tmp_path / "quiz.html", "--view", "quiz", "--python").returncode == 0
    data = (tmp_path / runtime.name).read_bytes()
    assert data == runtime.read_bytes() and len(gzip.compress(data)) <= 9e6
    notices = data[: data.index(b"\nffnRuntime(")].decode()
    for name in ("Mozilla Public", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "Pallets"):
        assert name in notices
