"""Model: what a real model's hidden units do."""

from ffn_widget.models.answers import sentences
from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.model import frame
from ffn_widget.views.model.settings import declare
from ffn_widget.views.real.catalogue import Catalogue


def build(course: Course) -> View:
    catalogue = Catalogue.of(course)
    of = frame.Parts(catalogue)
    return View(
        "model",
        declare(catalogue),
        [of.prompt, of.units, of.silenced, of.unit, of.contexts, of.outcome, of.collapse],
        facts=lambda: {"limit": frame.LIMIT, "sentences": len(sentences()), **catalogue.facts},
        placeholders={of.contexts: frame.still_reading},
    )
