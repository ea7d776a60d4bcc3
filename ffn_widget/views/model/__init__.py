"""Model: what a real model's hidden units do."""

from ffn_widget.models.answers import sentences
from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.model import frame
from ffn_widget.views.model.settings import declare
from ffn_widget.views.real.available import AvailableModels


def build(course: Course) -> View:
    models = AvailableModels.of(course)
    of = frame.Parts(models)
    return View(
        "model",
        declare(models),
        [of.prompt, of.units, of.silenced, of.unit, of.contexts, of.outcome, of.collapse],
        facts=lambda: {"limit": frame.LIMIT, "sentences": len(sentences()), **models.facts},
        placeholders={of.contexts: frame.still_reading},
    )
