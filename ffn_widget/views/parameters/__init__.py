"""Parameters: where is the model?"""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.parameters import frame


def build(course: Course) -> View:
    parts = [frame.counts]
    return View("parameters", frame.Settings, parts, facts=frame.facts)
