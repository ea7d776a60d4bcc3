"""What a live lesson has made ahead, in a worker: a view's stored frames, and Share's files."""

import base64
import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

from ffn_widget.common import language
from ffn_widget.common.language import _
from ffn_widget.export.plan import Plan
from ffn_widget.export.single_file import export_html
from ffn_widget.export.stored import shell_of, store
from ffn_widget.jobs import work, workers
from ffn_widget.jobs.cache import Cache, size_of
from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import Tour
from ffn_widget.views import Course, showing

_WORKER = "files"
_frames: Cache[dict[str, Any]] = Cache(megabytes=32)
_lessons: Cache[Lesson] = Cache(megabytes=1024)  # Each remembers its views' tables.


class _Material(NamedTuple):
    """All that a worker needs to make a lesson of its own, which runs no model."""

    name: tuple[int, bool]
    course: Course
    tour: Tour | None

    @classmethod
    def of(cls, lesson: Lesson, whole: bool) -> "_Material":
        """Stored frames need no more than the quiz, and a network may be large."""
        if whole and (lesson.course.network or lesson.course.recordings or lesson.own_tour):
            course = dataclasses.replace(lesson.course, models=())
            return cls((lesson.number, True), course, lesson.own_tour)
        return cls((lesson.number, False), Course(lesson.course.quiz, models=()), None)

    def lesson(self) -> Lesson:
        if not (found := _lessons.get(self.name)):
            _lessons.put(self.name, found := Lesson(self.course, self.tour), size_of(self.course))
        return found


def frames(lesson: Lesson, view: str) -> dict[str, Any]:
    """A view's frames for the default typed values, made once for everyone.

    There are none for a teacher's network or a real model, whose states are too many.
    """
    if view in (*lesson.course.network_views, *showing("models")):
        return {"index": ""}
    key = (lesson.number, view, language.current())
    if not (found := _frames.get(key)):
        work.slow("stored frames", _("Preparing the views"), need=key)
        found = workers.call(_WORKER, _make_frames, _Material.of(lesson, whole=False), view)
        _frames.put(key, found)
    return found


def _make_frames(material: _Material, name: str) -> dict[str, Any]:
    view = material.lesson().view(name)
    plan = Plan({view: shell_of(view, True)["html"]}, {}, [])
    with work.in_bulk():
        stored = store(plan.views[name], live=True)
    blocks = {block: base64.b64encode(data).decode() for block, data in stored.blocks.items()}
    return {"index": stored.index, "blocks": blocks}


def file(lesson: Lesson, names: list[str], values: Mapping[str, str], first: str) -> str:
    """An export of these views, which opens on a learner's choices."""
    # A view's file waits behind no whole lesson.
    work.slow("a view’s file" if len(names) == 1 else "the lesson’s file", _("Making the file"))
    return workers.call(_WORKER, _make_file, _Material.of(lesson, whole=True), names, values, first)


def _make_file(material: _Material, names: list[str], values: Mapping[str, str], first: str) -> str:
    lesson = material.lesson()
    # A file gets passed around, so what was typed stays out, unless it is what a view shows.
    kept = {
        key
        for name in names
        for setting in lesson.view(name).settings
        if not setting.live_only or setting.control.in_downloads
        for key in setting.keys
    }
    return export_html(lesson, names, {k: text for k, text in values.items() if k in kept}, first)
