"""Gating: what does SwiGLU add?"""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.gating import frame, sums


def build(course: Course) -> View:
    own = course.network_in("gating")
    of_the_toy = frame.Settings, [frame.rows, frame.wires, frame.axes], frame.arrays
    settings, parts, arrays = frame.of_own(own) if own else of_the_toy
    return View(
        "gating",
        settings,
        [*parts, sums.one_unit, sums.calculator],
        facts=lambda: sums.facts() | (own.facts() if own else {}),
        arrays=arrays,
    )
