"""Collapse: without an activation, two layers are one."""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.collapse import frame


def build(course: Course) -> View:
    parts: list[Part] = [frame.rows, frame.axes, frame.weights, frame.grid]
    return View("collapse", frame.Settings, parts, facts=frame.facts)
