"""Collapse: without an activation, two layers are one."""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.collapse import frame, own


def build(course: Course) -> View:
    if network := course.network_in("collapse"):
        return own.build(network)
    parts: list[Part] = [frame.bars, frame.reach, frame.hidden_reach]
    parts += [frame.matrices, frame.marks, frame.pushed_grid]
    return View("collapse", frame.Settings, parts, facts=frame.facts, arrays=frame.arrays)
