"""One request of one visitor, which is repeated until the slow calls that it needs are done.

The browser repeats it, so the server runs no timer for anyone.
"""

import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any

from ffn_widget.common.language import _
from ffn_widget.jobs import lanes
from ffn_widget.jobs.slow import Call, NotReady, without_waiting

Reply = dict[str, Any]

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.03, 3.0  # seconds until the browser asks again

_numbers = itertools.count()


class Waiting:
    def __init__(self) -> None:
        self._jobs: dict[Call, lanes.Job] = {}
        self._number = next(_numbers)  # its place in every lane

    def attempt(self, answer: Callable[[], Reply]) -> Reply:
        """The answer, or else how its jobs stand."""
        finished = {call: job for call, job in self._jobs.items() if job.has_ended}
        try:
            with without_waiting({call: job.outcome for call, job in finished.items()}):
                reply = answer()
        except NotReady as missing:
            return self._wait_for(missing.args, finished)
        except Exception:
            self.leave()
            raise
        self.leave()
        return reply

    def leave(self) -> None:
        for job in self._jobs.values():
            job.leave(self)
        self._jobs = {}

    def _wait_for(self, calls: Sequence[Call], finished: dict[Call, lanes.Job]) -> Reply:
        dropped = [job for call, job in self._jobs.items() if call not in [*calls, *finished]]
        # A changed request keeps its place, unless its turn had come and is now wasted.
        if not self._jobs or any(job.started for job in dropped):
            self._number = next(_numbers)
        for job in dropped:
            job.leave(self)
            del self._jobs[job.call]
        try:
            for call in calls:
                # Its job may have ended a moment ago.
                if not (call in self._jobs and self._jobs[call].has_ended):
                    self._jobs[call] = lanes.submit(call, self, self._number)
        except lanes.LaneFull:
            return _reply(_("The server is full. Trying again"), _LONGEST_PAUSE)
        return _standing(self._jobs[calls[0]])


def _standing(job: lanes.Job) -> Reply:
    """Each request takes time from the work, so those who will wait longer ask more seldom."""
    if place := job.place:
        return _reply(job.call.doing, 0.05 * place, place=place)
    elapsed = time.monotonic() - job.started if job.started else 0
    pause = max(min(elapsed / 4, 0.5), 0.005 * len(job.visitors))
    return _reply(job.doing or job.call.doing, pause, share=job.share)


def _reply(doing: str, pause: float, share: float | None = None, place: int | None = None) -> Reply:
    retry = round(1000 * min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE))
    return {"waiting": doing, "share": share, "place": place, "retry": retry}
