"""Experts: why hold many FFNs and use two?"""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.experts import frame


def build(course: Course) -> View:
    parts: list[Part] = [frame.input_row, frame.wires, frame.units, frame.routing, frame.outputs]
    parts += [frame.load, frame.sizes, frame.straightness, frame.walk_axis]
    return View("experts", frame.Settings, parts, facts=frame.facts, arrays=frame.arrays)
