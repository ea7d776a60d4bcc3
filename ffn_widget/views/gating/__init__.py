"""Gating: what does SwiGLU add?"""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.gating import frame


def build(course: Course) -> View:
    parts: list[Part] = [frame.rows, frame.axes, frame.one_unit, frame.calculator]
    return View("gating", frame.Settings, parts, facts=frame.facts, height=570)
