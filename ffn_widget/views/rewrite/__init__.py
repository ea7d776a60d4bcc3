"""Rewrite: one key and one value, added to one W₂, change what a model says about a name."""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.real.available import AvailableModels
from ffn_widget.views.rewrite.frame import Parts
from ffn_widget.views.rewrite.settings import declare


def build(course: Course) -> View:
    models = AvailableModels.of(course)
    parts = [Parts(models).outcome]
    return View("rewrite", declare(models), parts, facts=lambda: models.facts)
