"""Activations: why GELU?"""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.activations import frame


def build(course: Course) -> View:
    parts: list[Part] = [frame.curves, frame.chosen_curve, frame.units]
    return View("activations", frame.Settings, parts, facts=frame.facts, height=560)
