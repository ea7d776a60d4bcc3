"""One visitor's requests, and the slow work that they wait for."""

import dataclasses
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ffn_widget.errors import InputError
from ffn_widget.export import export_html
from ffn_widget.lesson import Lesson, Request
from ffn_widget.ui import work
from ffn_widget.ui.spelling import as_text
from ffn_widget.views import VIEWS

Reply = dict[str, Any]


class Visit:
    """One visitor's requests. Quick ones are answered at once.

    A slow one becomes the visitor's one job, and the browser asks again until it is done. So the
    server runs no timer for anyone, and a result is only ever given to the request that wants it.
    """

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._job: tuple[object, work.Job] | None = None

    def answer(self, message: Mapping[str, Any]) -> Reply:
        try:
            request = Request.from_message(message)
            if message.get("download"):
                whole = message["download"] == "lesson"
                return self._run((request, whole), partial(self._download, request, whole))
            return self._run(request, partial(self._lesson.answer, request))
        except InputError as error:
            return {"problem": str(error)}
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            return {"problem": "Something went wrong on the server, so nothing has changed."}

    def _run(self, key: object, function: Callable[[], Reply]) -> Reply:
        if self._job and self._job[0] == key and self._job[1].future.done():
            (_, job), self._job = self._job, None
            return job.future.result()
        try:
            with work.on_event_loop():
                return function()
        except work.Deferred as deferred:
            if self._job and self._job[0] != key:
                self._job[1].future.cancel()  # if it has not started
            if self._job is None or (self._job[0] != key and self._job[1].future.done()):
                self._job = key, work.Job(deferred.lane, function)
            return {"waiting": self._job[1].doing, "share": self._job[1].share}

    def _download(self, request: Request, whole: bool) -> Reply:
        work.slow("export", "Making the file")
        view = self._lesson.view(request.view)
        state = view.settings.resolve({}, request.values).state
        start = {s.name: as_text(state[s.name]) for s in view.settings if not s.live_only}
        start |= {n: request.values[n] for n in ("sentence", "seed") if n in request.values}
        names = list(VIEWS) if whole else [view.name]
        recorded_only = Lesson(dataclasses.replace(self._lesson.course, models=()))
        return {"file": export_html(recorded_only, names, start, first=view.name)}
