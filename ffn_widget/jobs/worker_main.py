"""A worker process of workers.py. It runs each call in a thread, until its server is gone."""

import os
import pickle
import sys
import threading
import time
import traceback
from typing import Any

from ffn_widget.common import language
from ffn_widget.jobs import work
from ffn_widget.jobs.workers import Channel

_REPORT_EVERY = 0.05  # seconds, unless the stage changes


def _sendable(error: BaseException) -> BaseException:
    """The error itself where it survives the trip, as a message for a learner does."""
    try:
        copy: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    copy.add_note("".join(traceback.format_exception(error)))
    return copy


def _run(channel: Channel, wanted: set[int], number: int, call: Any) -> None:
    function, arguments, named, code = call
    last = "", 0.0

    def tell(doing: str, share: float | None) -> None:
        nonlocal last
        if doing != last[0] or time.monotonic() > last[1] + _REPORT_EVERY:
            last = doing, time.monotonic()
            channel.send(number, "progress", (doing, share))

    def check() -> None:
        if number not in wanted:
            raise work.Abandoned

    try:
        with language.using(code), work.running(listener=tell, check=check):
            channel.send(number, "result", function(*arguments, **named))
    except work.Abandoned:
        pass
    except BaseException as error:
        channel.send(number, "error", _sendable(error))
    wanted.discard(number)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # Clicks go first.
    channel = Channel(sys.stdin.buffer, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # What a library prints must not land among the messages.
    wanted: set[int] = set()

    def hear(number: int, kind: str, content: Any) -> None:
        if kind == "stop":
            wanted.discard(number)
        else:
            wanted.add(number)
            threading.Thread(target=_run, args=(channel, wanted, number, content)).start()

    try:
        channel.listen(hear)
    finally:
        os._exit(0)  # at once, even from inside a download


if __name__ == "__main__":
    main()
