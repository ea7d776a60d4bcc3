"""The live lesson: a page of its own, or one view in a notebook or another Panel app."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import panel as pn
from bokeh.core.templates import get_env

from ffn_widget.common import language
from ffn_widget.common.errors import InputError
from ffn_widget.jobs import lanes
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.component import Widget, widget_class
from ffn_widget.live.internals import load_panel_once
from ffn_widget.live.parameters import python_name
from ffn_widget.ui import markup, page
from ffn_widget.views import VIEWS


@cache
def _default_lesson() -> Lesson:
    return Lesson()


@cache
def _template(code: str) -> Any:
    with language.using(code):
        return get_env().from_string(markup.render("page/served.html", title=page.TITLE))


def serve_page(lesson: Lesson | None = None) -> None:
    """Make the lesson the current visitor's page, in the state that their URL asks for."""
    pn.extension()  # Without it, a visitor's page loads every extension that Panel has imported.
    lanes.allow_workers()
    query = {
        name.lower(): values[-1].decode(errors="replace")
        for name, values in pn.state.session_args.items()
    }
    view = query.get("view", "").strip().lower()
    lesson = lesson or _default_lesson()
    kind = widget_class(lesson, view if view in VIEWS else lesson.course.first_view)
    whole = kind(query)
    with language.using(whole.first_language):
        title = language.translated(page.TITLE)
    # Panel's own URL syncing adds history entries, so the page keeps its URL itself.
    document = whole.server_doc(title=title, location=False)
    document.template = _template(whole.first_language)


def single_view(name: str, settings: Mapping[str, Any]) -> Widget:
    if not isinstance(name, str):
        raise InputError(
            f'The first argument is a view’s name, such as "collapse", not {type(name).__name__}. '
            "Give a network as ffn=."
        )
    view = _default_lesson().view(name)
    named = {python_name(n) if n in view.settings else n: value for n, value in settings.items()}
    widget = widget_class(_default_lesson(), view.name)(None, **named)
    load_panel_once()
    return widget
