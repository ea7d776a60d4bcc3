"""Lets clicks go before slow work, in the one interpreter that they share."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from ffn_widget.jobs import workers

_A_CLICK = 0.003  # seconds that the event loop needs for one
_clicked = 0.0
_owned = threading.Event()


def note_click() -> None:
    global _clicked
    _clicked = time.monotonic()


def let_a_click_pass() -> None:
    """Two threads that hand the interpreter to and fro are far slower than one after the other.

    It waits for one click at most, so that work goes on however many come.
    """
    if (left := _clicked + _A_CLICK - time.monotonic()) > 0:
        time.sleep(left)


def own_process() -> None:
    """This process serves the lesson, and may be tuned for it. A widget's host never is."""
    _owned.set()
    workers.allow()


def give_way() -> None:
    """Let the event loop go before this worker, and before the threads that multiply matrices."""
    if not _owned.is_set():
        return
    # In one answer the loop lets go of the interpreter many times, and would wait 5 ms each time.
    sys.setswitchinterval(0.0002)
    if sys.platform == "linux":  # where each thread has its own priority
        others = {t.native_id for t in threading.enumerate() if t is not threading.current_thread()}
        # Not the lowest: on a busy machine, a worker would starve as it holds the interpreter.
        nice = os.getpriority(os.PRIO_PROCESS, os.getpid()) + 7
        with suppress(OSError):
            for thread in {int(task.name) for task in Path("/proc/self/task").iterdir()} - others:
                os.setpriority(os.PRIO_PROCESS, thread, nice)
