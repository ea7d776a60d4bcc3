"""Guided lessons: Markdown files whose steps open a state, ask for a prediction, and explain."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from markupsafe import Markup

from ffn_widget.common.language import localised
from ffn_widget.common.resources import asset
from ffn_widget.lesson.tour.states import checked_tour
from ffn_widget.lesson.tour.steps import Tour
from ffn_widget.reading.text_files import read_file

__all__ = ["Tour", "built_in_tour", "checked_tour", "parse_tour", "read_tour"]


def parse_tour(text: str, path: Path | None = None) -> Tour:
    """`path` is where the text was saved, beside its images."""
    from ffn_widget.lesson.tour.parsing import parse  # Markdown and LaTeX are slow to import.

    return parse(text, path)


def read_tour(path: Path) -> Tour:
    """A teacher's file. Its mistakes are raised by `checked_tour`, with those of its links."""
    return replace(read_file(path, lambda text: parse_tour(text, path)), file=str(path))


def built_in_tour(*without: str) -> Tour:
    """The tour, less its steps in these views, where a teacher's numbers would make it untrue.

    Each of its steps opens on a whole state, so no view has to be built to offer it.
    """
    return _shipped(localised("tour/tour.md"), without)


@cache
def _shipped(name: str, without: tuple[str, ...]) -> Tour:
    tour = parse_tour(asset(name))
    steps = tuple(step for step in tour.steps if set(without).isdisjoint(step.views))
    if steps != tour.steps:  # The introduction promises all of them.
        return Tour(tour.title, tuple(replace(step, introduction=Markup()) for step in steps))
    return tour
