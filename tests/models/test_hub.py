import json
from types import SimpleNamespace

import psutil
import pytest
from huggingface_hub import constants, file_download
from huggingface_hub.utils import _http
from numpy.testing import assert_array_equal

from ffn_widget import load_model
from ffn_widget.common.errors import InputError
from ffn_widget.jobs.progress import Cancelled, reporting_to
from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import parse_tour
from ffn_widget.models.answers import SHIPPED_PROMPTS
from ffn_widget.models.files import ModelFiles
from ffn_widget.views import Course
from ffn_widget.views.quiz.questions import parse_quiz
from tests.helpers import TINY, Shown
from tests.models.mock_hub import NEW, OLD, files_of, mock_hub
from tests.models.visitor import Visitor

MODEL = "class/tiny"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with mock_hub(TINY / "gpt2") as served:
        address = served.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "ENDPOINT", served.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 4000)
        served.pauses = []  # between the library's tries, which a test need not sit out
        monkeypatch.setattr(_http, "time", SimpleNamespace(sleep=served.pauses.append))
        yield served


def fetched(hub):
    return [name for method, name in hub.requests if method == "GET"]


def is_tiny(model, family):
    expected = load_model(TINY / family).run("A cat").probabilities
    assert_array_equal(model.run("A cat").probabilities, expected)


@pytest.mark.parametrize("file", ["*", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ((403, None), "refused access .*403 Forbidden"),
        ((401, "GatedRepo"), "is gated. Accept its terms.*hf auth login"),
        ((403, "GatedRepo"), "is gated"),
        ((401, "RepoNotFound"), "neither a folder nor a public model.*private"),
        ((503, None), "unavailable .*503.*Try again"),
        ((429, None), "limiting your requests"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause_and_only_a_busy_hub_is_asked_again(hub, file, failure, cause):
    hub.failures[file] = failure
    with pytest.raises(InputError, match=cause):
        load_model(MODEL)
    assert set(fetched(hub)) <= {"config.json"}
    assert bool(hub.pauses) == (failure[0] == 503) and sum(hub.pauses) < 30
    hub.failures.clear()
    is_tiny(load_model(MODEL), "gpt2")


def test_a_hub_that_is_busy_for_a_moment_is_waited_for(hub, monkeypatch):
    hub.failures["model.safetensors"] = (503, None)
    monkeypatch.setattr(_http.time, "sleep", lambda _: hub.failures.clear())
    is_tiny(load_model(MODEL), "gpt2")


@pytest.mark.parametrize("when", ["*", "model.safetensors", "GET"])
@pytest.mark.parametrize(
    ("status", "advice", "cause"),
    [
        (429, {"RateLimit": '"resolvers";r=0;t=280'}, "limiting your requests"),
        (429, {"Retry-After": "280"}, "limiting your requests"),
        (503, {"Retry-After": "280"}, "unavailable"),
    ],
)
def test_a_hub_that_asks_for_a_long_wait_is_reported_at_once(hub, when, status, advice, cause):
    hub.failures[when], hub.advice = (status, None), advice
    with pytest.raises(InputError, match=cause):
        load_model(MODEL)
    assert not hub.pauses


def test_the_wait_for_a_busy_hub_is_shown_and_can_be_cancelled(hub):
    def cancel(doing, share):
        if "busy" in doing:
            raise Cancelled

    hub.failures["*"] = (503, None)
    with pytest.raises(Cancelled), reporting_to(cancel):
        ModelFiles(MODEL).config()
    assert not hub.pauses


@pytest.mark.parametrize("absent", [(404, "EntryNotFound"), (404, None), (403, None)])
def test_shards_are_found_however_an_absent_file_is_refused(hub, absent):
    hub.commits[OLD], hub.absent = files_of(TINY / "llama"), absent
    is_tiny(load_model(MODEL), "llama")


@pytest.mark.parametrize("family", ["gpt2", "llama"])
def test_offline_mode_is_named_and_a_downloaded_model_needs_no_hub(hub, monkeypatch, family):
    hub.commits[OLD] = files_of(TINY / family)
    load_model(MODEL)
    hub.requests.clear()
    is_tiny(load_model(MODEL), family)
    assert not hub.requests
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    is_tiny(load_model(MODEL), family)
    with pytest.raises(InputError, match=r"Offline mode is on.*HF_HUB_OFFLINE"):
        load_model("class/another")


def test_having_no_network_is_explained(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(InputError, match="Check the network"):
        load_model(MODEL)


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_network(hub, tmp_path):
    (tmp_path / "hub").write_text("a file, where a folder should be")
    with pytest.raises(InputError, match=r"Could not save config.json.*HF_HOME"):
        load_model(MODEL)


def test_a_model_that_moves_meanwhile_comes_from_one_revision(hub):
    ModelFiles(MODEL).config()
    hub.commits[NEW], hub.main = files_of(TINY / "qwen2"), NEW
    is_tiny(load_model(MODEL), "gpt2")


def test_a_revision_that_is_gone_is_given_up(hub):
    ModelFiles(MODEL).config()
    hub.commits, hub.main = {NEW: files_of(TINY / "qwen2")}, NEW
    with pytest.raises(InputError, match="replaced on the Hub"):
        load_model(MODEL)
    is_tiny(load_model(MODEL), "qwen2")


def shares_of_a_download():
    seen = []
    with reporting_to(lambda _, share: seen.append(share)):
        load_model(MODEL)
    return [share for share in seen if share is not None]


def test_progress_rises_once_over_all_the_files(hub):
    hub.commits[OLD] = files_of(TINY / "llama")
    shares = shares_of_a_download()
    assert shares == sorted(shares) and len(set(shares)) > 5 and shares[-1] == 1


def test_progress_rises_with_the_two_bars_of_xet(hub, monkeypatch):
    from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

    plain = file_download.http_get

    def through_xet(*arguments, expected_size, tqdm_class, **options):
        with XetDownloadProgressReporter(
            reconstruction_desc="", total=expected_size, log_level=20, tqdm_class=tqdm_class
        ) as bars:
            for sent, written in [(0.5, 0.1), (0.6, 0.2), (1.2, 0.3), (1.2, 1)]:
                report = SimpleNamespace(
                    total_bytes=expected_size,
                    total_transfer_bytes_completed=int(sent * expected_size),
                    total_bytes_completed=int(written * expected_size),
                    total_bytes_completion_rate=1,
                    total_transfer_bytes_completion_rate=1,
                )
                bars.update_progress(report)
        plain(*arguments, expected_size=expected_size, **options)

    monkeypatch.setattr(file_download, "http_get", through_xet)
    shares = shares_of_a_download()
    assert shares == sorted(shares) and len(set(shares)) > 4 and shares[-1] == 1


def test_a_download_that_nobody_waits_for_stops(hub, tmp_path):
    def leave(_, share):
        if share and share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), reporting_to(leave):
        load_model(MODEL)
    assert not list(tmp_path.rglob("snapshots/*/model.safetensors"))
    is_tiny(load_model(MODEL), "gpt2")


@pytest.mark.parametrize("part", ["normalizer", "pre_tokenizer", "decoder", "post_processor", None])
def test_a_tokenizers_fault_is_named_before_the_weights_are_fetched(hub, part):
    files = hub.commits[OLD]
    tokenizer = json.loads(files.pop("tokenizer.json"))
    if part:
        files["tokenizer.json"] = json.dumps(tokenizer | {part: {"type": "Future"}}).encode()
    with pytest.raises(InputError, match="tokenizer.json cannot be read" if part else "has no tok"):
        load_model(MODEL)
    assert "model.safetensors" not in fetched(hub)


def test_the_memory_needed_is_told_before_a_download(hub, caplog):
    load_model(MODEL)
    assert "It needs 1 MB of memory" in caplog.text


def test_a_download_waits_for_consent(hub):
    lesson = Lesson(Course(models=[MODEL]))
    refusal = Shown("model", lesson, model="tiny").reply["errors"]["model"]
    assert "1 MB of memory" in refusal["message"] and fetched(hub) == ["config.json"]
    assert refusal["offer"]["button"] == "Download 1 MB"
    assert (
        Shown("model", lesson, model="tiny", **refusal["offer"]["changes"]).values["model"]
        == "tiny"
    )


def test_no_link_quiz_or_lesson_file_starts_a_download(hub):
    link = "?view=prediction&prompt=Hello&download=yes"
    quiz = f"""
        [[question]]
        ask = "Which?"
        answer = [
            {{text = "This", right = true, why = "So.", link = "{link}"}},
            {{text = "That", why = "No."}},
        ]"""
    course = Course(parse_quiz(quiz), models=["openai-community/gpt2"])
    lesson = Lesson(course, parse_tour(f"# A lesson\n\n## A step\n\n[Try]({link}) it."))
    offer = Shown("prediction", lesson, prompt="Hello", download="yes").reply["errors"]["prompt"]
    assert set(fetched(hub)) == {"config.json"}
    assert not Shown("prediction", lesson, prompt="Hello", **offer["offer"]["changes"]).errors
    assert "model.safetensors" in fetched(hub)


def test_a_link_into_a_prompt_gives_only_the_offer_and_then_its_state(hub):
    lesson = Lesson(Course(models=["openai-community/gpt2"]))
    link = {"prompt": "A rather long prompt", "position": 7, "others": "A dog"}
    errors = Shown("model", lesson, **link).reply["errors"]
    assert list(errors) == ["prompt"]
    shown = Shown("model", lesson, **link | errors["prompt"]["offer"]["changes"])
    assert shown.values["position"] == "7" and not shown.errors


@pytest.mark.parametrize("own", [{}, {"prompt": "A cat"}], ids=str)
def test_what_was_typed_carries_on_through_another_models_download(hub, own):
    lesson = Lesson(Course(models=list(SHIPPED_PROMPTS)))
    typed = own | {"reworded": "One cat", "others": "A dog\nA cow", "unrelated": "Hello"}
    load_model("openai-community/gpt2")
    visitor = Visitor("model", lesson, **typed).change(model="smollm2-135m")
    [(name, error)] = visitor.reply["errors"].items()
    visitor.change(model="smollm2-135m", **error["offer"]["changes"], **{name: error["earlier"]})
    assert not visitor.errors and visitor.values.items() >= typed.items()
    assert visitor.values["model"] == "smollm2-135m"


def test_a_model_that_cannot_fit_is_not_offered(hub, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    refusal = Shown("model", Lesson(Course(models=[MODEL])), model="tiny").reply["errors"]["model"]
    assert "Free some memory" in refusal["message"] and not refusal["offer"]
    assert fetched(hub) == ["config.json"]
