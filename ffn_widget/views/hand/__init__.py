"""By hand: a network small enough to check on paper, with weights that the learner changes."""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.hand import backward, diagram, frame, planes, working
from ffn_widget.views.hand.settings import Settings


def build(course: Course) -> View:
    parts: list[Part] = [
        frame.task,
        frame.points,
        frame.units,
        frame.rows,
        frame.verdict,
        diagram.edges,
        diagram.nodes,
        planes.planes,
        working.forward,
        working.merged,
        backward.gradients,
        backward.aim,
        backward.step,
    ]
    return View("hand", Settings, parts, facts=frame.facts, arrays=frame.trace)
