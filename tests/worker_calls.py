"""What test_workers.py runs in a worker, which would take seconds to import that file."""

import os
import time

from ffn_widget.common.errors import InputError
from ffn_widget.jobs.progress import report


def refuse():
    raise InputError("A bad seed.")


def work_until_stopped(note):
    try:
        while True:
            report("Working", 0.5)
            time.sleep(0.01)
    finally:
        note.touch()


def die_once(note):
    if not note.exists():
        note.touch()
        os._exit(1)
    return "done"
