"""Code: take it home."""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.code import frame


def build(course: Course) -> View:
    return View("code", frame.Settings, [frame.definition, frame.run], arrays=frame.arrays)
