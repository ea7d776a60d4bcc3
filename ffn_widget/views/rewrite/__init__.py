"""Rewrite: one key and one value, added to one W₂, change what a model says about a name."""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.real.catalogue import Catalogue
from ffn_widget.views.rewrite.frame import Parts
from ffn_widget.views.rewrite.settings import declare


def build(course: Course) -> View:
    catalogue = Catalogue.of(course)
    parts = [Parts(catalogue).outcome]
    return View("rewrite", declare(catalogue), parts, facts=lambda: catalogue.facts)
