"""Model: the same ideas in real weights."""

from ffn_widget.models.answers import SHIPPED_PROMPTS, shipped
from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.model import frame
from ffn_widget.views.model.settings import declare
from ffn_widget.views.real.catalogue import Catalogue


def build(course: Course) -> View:
    offered = list(SHIPPED_PROMPTS) if course.models is None else course.models
    catalogue = Catalogue(course.recordings or shipped(), offered)
    of = frame.Parts(catalogue)
    return View(
        "model",
        declare(catalogue),
        [of.prompt, of.units, of.silenced, of.memory, of.outcome, of.collapse],
        facts=lambda: frame.facts() | {"shipped": not course.recordings},
        height=740,
    )
