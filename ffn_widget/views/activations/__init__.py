"""Activations: why GELU?"""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.activations import frame


def build(course: Course) -> View:
    own = course.network_in("activations")
    settings, units, arrays = (
        frame.of_own(own) if own else (frame.Settings, frame.units, frame.arrays)
    )
    return View(
        "activations",
        settings,
        [frame.curves, frame.compared, frame.chosen_curve, units],
        facts=lambda: frame.facts() | (own.facts() if own else {}),
        arrays=arrays,
    )
