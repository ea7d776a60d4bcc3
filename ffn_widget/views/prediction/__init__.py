"""Prediction: how much of the next word each attention and each FFN writes."""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.prediction.frame import Parts
from ffn_widget.views.prediction.settings import declare
from ffn_widget.views.real.available import AvailableModels


def build(course: Course) -> View:
    models = AvailableModels.of(course)
    parts = [Parts(models).contributions]
    return View("prediction", declare(models), parts, facts=lambda: models.facts)
