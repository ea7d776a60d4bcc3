"""Tokens: who talks to whom?"""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.tokens import frame


def build(course: Course) -> View:
    parts: list[Part] = [frame.wires, frame.labels, frame.nudged, frame.added]
    parts += [frame.chosen_word, frame.rows]
    return View("tokens", frame.Settings, parts, facts=frame.facts, arrays=frame.arrays)
