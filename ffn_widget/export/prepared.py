"""What a live lesson has made ahead, in a worker: a view's stored frames, and Share's files.

It is outside `live/`, so that a worker need not load Panel.
"""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ffn_widget.common import language
from ffn_widget.common.language import N_, _
from ffn_widget.export.plan import Plan
from ffn_widget.export.single_file import export_html
from ffn_widget.export.stored import shell_of, store
from ffn_widget.jobs.cache import Cache, size_of
from ffn_widget.jobs.slow import Call, slow
from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import Tour
from ffn_widget.views import Course, showing

_lessons: Cache[Lesson] = Cache(megabytes=1024)  # in a worker; each remembers its views' tables


@dataclass(frozen=True)
class _Material:
    """All that a worker needs to make a lesson of its own, which runs no model."""

    name: tuple[int, bool]
    course: Course = field(compare=False)
    tour: Tour | None = field(compare=False)

    @classmethod
    def of(cls, lesson: Lesson, whole: bool) -> "_Material":
        """Stored frames need no more than the quiz, and a network may be large."""
        if whole and (lesson.course.network or lesson.course.recordings or lesson.own_tour):
            return cls((lesson.number, True), replace(lesson.course, models=()), lesson.own_tour)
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
    return _make_frames(_Material.of(lesson, whole=False), view, language.current())


@slow("one view", N_("Preparing the views"), megabytes=32)
def _make_frames(material: _Material, name: str, code: str) -> dict[str, Any]:
    view = material.lesson().view(name)
    plan = Plan({view: shell_of(view, True)["html"]}, {}, [])
    stored = store(plan.views[name], live=True)
    blocks = {block: base64.b64encode(data).decode() for block, data in stored.blocks.items()}
    return {"index": stored.index, "blocks": blocks}


def file(lesson: Lesson, names: tuple[str, ...], values: Mapping[str, str], first: str) -> str:
    """An export of these views, which opens on a learner's choices."""
    lane = "one view" if len(names) == 1 else "whole lesson"  # A view waits behind no lesson.
    arguments = _Material.of(lesson, whole=True), names, tuple(values.items()), first
    html: str = Call(_make_file, arguments, lane, _("Making the file")).result()
    return html


def _make_file(
    material: _Material, names: tuple[str, ...], values: tuple[tuple[str, str], ...], first: str
) -> str:
    lesson = material.lesson()
    # A file gets passed around, so what was typed stays out, unless it is what a view shows.
    kept = {
        key
        for name in names
        for setting in lesson.view(name).settings
        if not setting.live_only or setting.control.in_downloads
        for key in setting.keys
    }
    return export_html(lesson, names, {k: text for k, text in values if k in kept}, first)
