"""One visitor's requests, and the slow work that they wait for."""

import dataclasses
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from ffn_widget import language
from ffn_widget.errors import InputError
from ffn_widget.export import export_html
from ffn_widget.language import _
from ffn_widget.lesson import Lesson, Request
from ffn_widget.ui import lanes, priority, stand_ins, work
from ffn_widget.ui.lanes import Reply
from ffn_widget.views import VIEWS

_recorded_only: WeakKeyDictionary[Lesson, Lesson] = WeakKeyDictionary()


class Visit:
    """One visitor's requests. Quick ones are answered at once.

    A slow one takes a place in a lane, and the browser asks again until it is done. So the server
    runs no timer for anyone, and a result is only ever given to the request that wants it.
    A visitor can wait for three things at once: a view, what that view postponed, and a download.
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
    work.slow("a view’s file", _("Making the file"))  # so that it waits behind no whole lesson
    return _file(lesson, [name], request)


def _lesson_file(lesson: Lesson, request: Request) -> Reply:
    lesson.view(request.view)
    work.slow("the lesson’s file", _("Making the file"))
    return _file(lesson, list(VIEWS), request)


def _file(live: Lesson, names: list[str], request: Request) -> Reply:
    if live not in _recorded_only:  # One for all visitors: the export remembers its views.
        _recorded_only[live] = Lesson(dataclasses.replace(live.course, models=()), live.own_tour)
    lesson = _recorded_only[live]
    # A file gets passed around, so what was typed stays out, unless it is what a view shows.
    kept = {
        key
        for name in names
        for setting in lesson.view(name).settings
        if not setting.live_only or setting.control.in_downloads
        for key in setting.keys
    }
    start = {key: text for key, text in request.values.items() if key in kept}
    return {"file": export_html(lesson, names, start, first=lesson.view(request.view).name)}
