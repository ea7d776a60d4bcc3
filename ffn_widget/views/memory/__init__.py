"""Memory: why is the hidden layer wide?"""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.memory import frame, widths
from ffn_widget.views.memory.settings import Settings


def build(course: Course) -> View:
    parts: list[Part] = [
        frame.wall,
        frame.recall,
        frame.controls,
        frame.key,
        frame.one_fact,
        widths.every_width,
        widths.heights,
        widths.cursor,
    ]
    return View(
        "memory",
        Settings,
        parts,
        facts=frame.figures,
        arrays=frame.arrays,
        placeholders={widths.every_width: widths.still_training},
    )
