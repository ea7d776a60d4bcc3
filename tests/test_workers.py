"""Slow work in other processes: its results, progress and errors, and how the processes end."""

import os
import subprocess
import sys
import threading
import time

import psutil
import pytest
from huggingface_hub import constants

from ffn_widget.common.errors import InputError
from ffn_widget.jobs import work, workers
from ffn_widget.lesson.answers import Lesson
from ffn_widget.models.loading import Loader
from ffn_widget.views import Course
from tests.helpers import TINY, Shown


@pytest.fixture(autouse=True, scope="module")
def allowed():
    workers.allow()
    yield
    workers._allowed.clear()
    for worker in workers._workers.values():
        worker.process.kill()


def refuse():
    print("Noise on the standard output.")
    raise InputError("A bad seed.")


def work_until_stopped(note):
    try:
        while True:
            work.report("Working", 0.5)
            time.sleep(0.01)
    finally:
        note.touch()


def die_once(note):
    if not note.exists():
        note.touch()
        os._exit(1)
    return "done"


def call(function, *arguments):
    return workers.call("test", function, *arguments)


def test_calls_share_one_other_process_and_their_errors_come_back():
    assert call(os.getpid) == call(os.getpid) != os.getpid()
    with pytest.raises(InputError, match="A bad seed"):
        call(refuse)


def test_progress_arrives_and_a_call_that_nobody_waits_for_stops(tmp_path):
    heard, before = [], call(os.getpid)

    def listen(*progress):
        heard.append(progress)
        raise work.Abandoned

    with pytest.raises(work.Abandoned), work.reporting_to(listen):
        call(work_until_stopped, tmp_path / "stopped")
    deadline = time.monotonic() + 30
    while not (tmp_path / "stopped").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert heard == [("Working", 0.5)] and call(os.getpid) == before


def test_a_worker_that_dies_costs_one_retry(tmp_path):
    assert call(die_once, tmp_path / "died") == "done"
    with pytest.raises(workers.Died):
        call(os._exit, 1)


def test_a_model_is_loaded_in_its_worker_alone_and_again_if_that_dies(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    source, prompts = str(TINY / "llama"), ["A cat", "A dog"]

    def predictions(lesson, prompt):
        views = "model", "prediction"
        return [Shown(view, lesson, model="llama", prompt=prompt).text("verdict") for view in views]

    with monkeypatch.context() as patch:
        patch.setattr(workers, "_allowed", threading.Event())
        patch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
        expected = [predictions(Lesson(Course(models=[source])), prompt) for prompt in prompts]
    monkeypatch.setattr(Loader, "load", lambda _: pytest.fail("Loaded beside the clicks."))
    lesson = Lesson(Course(models=[source]))
    assert predictions(lesson, prompts[0]) == expected[0]
    workers._workers[f"model {source}"].process.kill()
    assert predictions(lesson, prompts[1]) == expected[1] != expected[0]


HOST = """
import os, time
from ffn_widget.jobs import workers
assert workers.call("test", os.getpid) == os.getpid()
workers.allow()
print(workers.call("test", os.getpid), flush=True)
workers.call("test", time.sleep, 600)
"""


def test_no_process_starts_unasked_and_none_outlives_its_server():
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE) as host:
        worker = psutil.Process(int(host.stdout.readline()))
        host.kill()
    for _ in range(3000):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.01)
    pytest.fail("The worker is still there.")
