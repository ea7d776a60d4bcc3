"""One visitor's requests, and the slow work that they wait for."""

import dataclasses
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ffn_widget.common import language
from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.jobs import lanes, priority, stand_ins, work
from ffn_widget.jobs.lanes import Reply
from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.live import prepared
from ffn_widget.views import VIEWS


class Visit:
    """One visitor's requests. Quick ones are answered at once.

    A slow one takes a place in a lane, and the browser asks again until it is done. So the server
    runs no timer for anyone, and a result is only ever given to the request that wants it.
    A visitor can wait for one of each at once: a view, what it postponed, its frames, a download.
    """

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._tickets: dict[str, lanes.Ticket] = {}

    def answer(self, message: Mapping[str, Any]) -> Reply:
        with language.using(Request.language_of(message)):
            return self._answer(message)

    def _answer(self, message: Mapping[str, Any]) -> Reply:
        if message.get("cancel"):
            self._leave("download" if message["cancel"] == "download" else "view")
            return {"cancelled": True}
        try:
            request = Request.from_message(message)
            if message.get("download"):
                whole = message["download"] == "lesson"
                return self._run("download", _lesson_file if whole else _view_file, request)
            if "frames" in message:  # It names those that the browser has kept.
                reply = self._run("frames", _frames, request)
                return (
                    {"index": reply["index"]} if reply.get("index") == message["frames"] else reply
                )
            if message.get("finish"):
                return self._run("finish", _finished, request)
            return self._run("view", _hurried, request)
        except InputError as error:
            return {"problem": str(error)}
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            return {"problem": _("Something went wrong on the server, so nothing has changed.")}

    def close(self) -> None:
        for purpose in list(self._tickets):
            self._leave(purpose)

    def _leave(self, purpose: str) -> None:
        if ticket := self._tickets.pop(purpose, None):
            ticket.leave()

    def _run(
        self, purpose: str, how: Callable[[Lesson, Request], Reply], request: Request
    ) -> Reply:
        function, key = (
            partial(_in_its_language, how, self._lesson, request),
            (how, self._lesson, request),
        )
        earlier = self._tickets.pop(purpose, None)
        try:
            if earlier and earlier.outcome and earlier.key == key:
                return dict(earlier.outcome.result())
            priority.note_click()
            with work.on_event_loop():
                return function()
        except work.Deferred as why:
            ticket, reply = lanes.lane(why.lane).wait(earlier, key, function, why)
            if ticket:
                self._tickets[purpose] = ticket
            return reply
        finally:
            if earlier:
                earlier.leave()


def _in_its_language(
    how: Callable[[Lesson, Request], Reply], lesson: Lesson, request: Request
) -> Reply:
    """A lane's thread serves visitors of every language."""
    with language.using(request.language):
        return how(lesson, request)


def _hurried(lesson: Lesson, request: Request) -> Reply:
    with stand_ins.allowed():
        reply = lesson.answer(request)
        return {**reply, "unfinished": True} if stand_ins.used() else reply


def _finished(lesson: Lesson, request: Request) -> Reply:
    return lesson.answer(dataclasses.replace(request, shown={}))  # every part, but no shell


def _view_file(lesson: Lesson, request: Request) -> Reply:
    name = lesson.view(request.view).name
    return {"file": prepared.file(lesson, [name], request.values, name)}


def _lesson_file(lesson: Lesson, request: Request) -> Reply:
    return {
        "file": prepared.file(lesson, list(VIEWS), request.values, lesson.view(request.view).name)
    }


def _frames(lesson: Lesson, request: Request) -> Reply:
    return prepared.frames(lesson, lesson.view(request.view).name)
