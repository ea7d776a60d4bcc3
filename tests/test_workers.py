"""Slow work in other processes: its results, progress and errors, and how the processes end."""

import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor

import psutil
import pytest
from huggingface_hub import constants

from ffn_widget.common.errors import InputError
from ffn_widget.jobs import lanes
from ffn_widget.jobs.progress import Cancelled, reporting_to
from ffn_widget.jobs.slow import Call
from ffn_widget.jobs.workers import Worker
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.visit import Visit
from ffn_widget.models.pretrained import Loader
from ffn_widget.views import Course
from tests.helpers import TINY
from tests.test_lanes import settled
from tests.worker_calls import die_once, refuse, work_until_stopped

WORKER = Worker()


@pytest.fixture(autouse=True, scope="module")
def workers_end():
    yield
    lanes.stop_all()


def run(function, *arguments):
    return WORKER.run(Call(function, arguments, "test", "Starting"))


def test_calls_share_one_other_process_and_their_errors_come_back():
    assert run(os.getpid) == run(os.getpid) != os.getpid()
    with pytest.raises(InputError, match="A bad seed"):
        run(refuse)


def test_progress_arrives_and_a_call_that_nobody_waits_for_stops(tmp_path):
    heard, before = [], run(os.getpid)

    def listen(*progress):
        if progress[0] == "Working":
            heard.append(progress)
            raise Cancelled

    with pytest.raises(Cancelled), reporting_to(listen):
        run(work_until_stopped, tmp_path / "stopped")
    assert (tmp_path / "stopped").exists()
    assert set(heard) == {("Working", 0.5)} and run(os.getpid) == before


def test_a_worker_that_dies_costs_one_retry(tmp_path):
    assert run(die_once, tmp_path / "died") == "done"
    with pytest.raises(BrokenExecutor):
        run(os._exit, 1)


def test_a_model_is_loaded_in_its_worker_alone_and_again_if_that_dies(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    source, prompts = str(TINY / "llama"), ["A cat", "A dog"]

    def predictions(lesson, prompt):
        changes = {"model": "llama", "prompt": prompt}
        messages = ({"view": view, "changes": changes} for view in ("model", "prediction"))
        return [settled(Visit(lesson), message)["parts"] for message in messages]

    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    expected = [predictions(Lesson(Course(models=[source])), prompt) for prompt in prompts]
    monkeypatch.setattr(lanes, "_may_start_workers", threading.Event())
    lanes.allow_workers()
    monkeypatch.setattr(Loader, "load", lambda _: pytest.fail("Loaded beside the clicks."))
    lesson, others = Lesson(Course(models=[source])), set(multiprocessing.active_children())
    assert predictions(lesson, prompts[0]) == expected[0]
    (worker,) = set(multiprocessing.active_children()) - others
    worker.kill()
    assert predictions(lesson, prompts[1]) == expected[1] != expected[0]


HOST = """
import os, time
from ffn_widget.jobs import lanes
from ffn_widget.jobs.slow import Call

def run(function, *arguments):
    return lanes.submit(Call(function, arguments, "test", ""), "visitor", 0).future.result()

lanes.PATIENCE = 600
assert run(os.getppid) == os.getppid()
lanes.allow_workers()
print(run(os.getpid), flush=True)
run(time.sleep, 600)
"""


def test_no_process_starts_unasked_and_none_outlives_its_server():
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE) as host:
        worker = psutil.Process(int(host.stdout.readline()))
        assert worker.pid != host.pid
        host.kill()
    for _ in range(3000):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.01)
    pytest.fail("The worker is still there.")
