"""Training: what does the activation buy?"""

from ffn_widget.ui.view import Part, View
from ffn_widget.views import Course
from ffn_widget.views.training import frame


def build(course: Course) -> View:
    parts: list[Part] = [frame.setting_up, frame.losses, frame.snapshot]
    return View("training", frame.Settings, parts, facts=frame.facts)
