"""Prediction: how much of the next word each attention and each FFN writes."""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.prediction.frame import Parts
from ffn_widget.views.prediction.settings import declare
from ffn_widget.views.real.catalogue import Catalogue


def build(course: Course) -> View:
    catalogue = Catalogue.of(course)
    parts = [Parts(catalogue).contributions]
    return View("prediction", declare(catalogue), parts, facts=lambda: catalogue.facts)
