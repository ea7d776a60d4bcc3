"""One visitor's messages, and the answers to them."""

import dataclasses
import logging
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ffn_widget.common import language
from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.export import prepared
from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.live.waiting import Reply, Waiting
from ffn_widget.views import VIEWS

# A visitor can wait for one of each of these at once. Any other message asks for a view.
_PURPOSES = ("download", "frames", "finish")


class Visit:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._waiting: dict[str, Waiting] = defaultdict(Waiting)

    def answer(self, message: Mapping[str, Any]) -> Reply:
        if message.get("cancel"):
            self._waiting["download" if message["cancel"] == "download" else "view"].leave()
            return {"cancelled": True}
        purpose = next((name for name in _PURPOSES if name in message), "view")
        with language.using(Request.language_of(message)):
            try:
                return self._waiting[purpose].attempt(lambda: self._answer(purpose, message))
            except InputError as error:
                return {"problem": str(error)}
            except Exception:
                logging.getLogger(__name__).exception("A request failed")
                return {"problem": _("Something went wrong on the server, so nothing has changed.")}

    def close(self) -> None:
        for waiting in self._waiting.values():
            waiting.leave()

    def _answer(self, purpose: str, message: Mapping[str, Any]) -> Reply:
        lesson, request = self._lesson, Request.from_message(message)
        if purpose == "view":
            return lesson.answer(request, placeholders=True)
        if purpose == "finish":  # every part, in place of its placeholder, but no shell
            return lesson.answer(dataclasses.replace(request, shown={}))
        view = lesson.view(request.view).name
        if purpose == "download":
            names = tuple(VIEWS) if message["download"] == "lesson" else (view,)
            return {"file": prepared.file(lesson, names, request.values, view)}
        return prepared.frames(lesson, view)
