"""One figure as SVG. A browser lays it out, with the very code behind Share's Save as SVG."""

import shutil
from typing import Any

from ffn_widget.common import language
from ffn_widget.common.errors import InputError, quoted
from ffn_widget.export.single_file import page_with
from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.ui.frame import compact
from ffn_widget.ui.link import Link
from ffn_widget.views import DEFAULT_VIEW

_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_CHOICES = {"theme": ("light", "dark"), "notation": ("rows", "columns")}


def figure_svg(lesson: Lesson, link: Link) -> str:
    """The link's `figure`, or else the first of its view."""
    view = lesson.view(link.view or DEFAULT_VIEW)
    given = {name: text.strip().lower() for name, text in link.page.items() if text.strip()}
    query = {name: given.get(name, allowed[0]) for name, allowed in _CHOICES.items()}
    for name, text in query.items():
        if text not in _CHOICES[name]:
            raise InputError(f"{name} cannot be {quoted(text)}. Use {' or '.join(_CHOICES[name])}.")
    code = language.checked(given.get("lang", language.ORIGINAL))
    lesson.checked([view], link.settings)

    with language.using(code):
        reply = lesson.answer(Request(view.name, link.settings, {}, language=code))
        boot = {
            "html": lesson.body([view.name]),
            "wholePage": False,
            "first": view.name,
            "start": {},
            "query": query,
            "reply": reply,
        }
        # As a dict, its keys would be sorted, and so the figures too.
        html = page_with("figures/drawing", compact(boot), {})
    drawn = _draw(html, wanted := given.get("figure", ""))
    if not drawn["names"]:
        raise InputError(f"The {view.name} view has no figures.")
    if not drawn["svg"]:
        names = ", ".join(drawn["names"])
        raise InputError(
            f"The {view.name} view has no figure {quoted(wanted)}. Use one of: {names}."
        )
    return str(drawn["svg"])


def _draw(html: str, figure: str) -> Any:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise InputError(
            'This command draws in a browser. Run: pip install "ffn-widget[figure]" '
            "&& playwright install chromium"
        ) from None
    installed = next(filter(None, map(shutil.which, _BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            tab = playwright.chromium.launch(executable_path=installed).new_page()
        except Error as error:
            raise InputError(
                "Chromium could not be started. Run: playwright install --with-deps chromium"
            ) from error
        tab.set_content(html)
        return tab.evaluate("(figure) => draw(figure)", figure)
