"""Follows a teacher's links, in order, as a learner would."""

import re
from collections.abc import Callable
from dataclasses import replace

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.lesson.tour.steps import LineError, Tour, WrittenLink
from ffn_widget.ui.figures import declared
from ffn_widget.ui.settings import Offer
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views import DEFAULT_VIEW


def checked_tour(tour: Tour, view_named: Callable[[str], View]) -> Tour:
    """The tour with each step's opening as a whole state, the same by whatever way it is reached.

    A link that does not work is an error.
    """
    links = [link for step in tour.steps for link in (step.opening, *step.links)]
    walk = _Walk(view_named, {name for link in links for name in link.settings})
    steps = []
    try:
        for link in tour.asides:
            _Walk(view_named, set()).follow(link)
        for step in tour.steps:
            opening = walk.follow(step.opening) if step.has_stage else step.opening
            for link in step.links:
                walk.follow(link)
            steps.append(replace(step, opening=opening))
    except InputError as error:
        raise InputError(f"{tour.file}: {error}" if tour.file else str(error)) from error
    return replace(tour, steps=tuple(steps))


def _check_names(view: View, link: WrittenLink) -> None:
    """Its figure, its anchor and its notation."""
    if (notation := link.page.get("notation")) and notation not in ("rows", "columns"):
        raise InputError(f"The notation cannot be {quoted(notation)}. Use rows or columns.")
    if not (link.anchor or link.page.get("figure")):
        return
    layout = view.shell(live=True)["html"]
    figures = declared(view.name) or re.findall(r'data-plot="(\w+?)(?:_plot)?"', layout)
    anchors = re.findall(r'data-anchor="([\w-]+)"', layout)
    for kind, name, known in (
        ("figure", link.page.get("figure"), figures),
        ("anchor", link.anchor, anchors),
    ):
        if name and name not in known:
            advice = f"Use one of: {', '.join(known)}." if known else "Leave it out."
            raise InputError(f"The {view.name} view has no {kind} {quoted(name)}. {advice}")


class _Walk:
    def __init__(self, view_named: Callable[[str], View], mentioned: set[str]) -> None:
        """`mentioned` is every setting that some link of the lesson names."""
        self._view_named, self._mentioned = view_named, mentioned
        self._view = DEFAULT_VIEW
        self._named: dict[str, str] = {}  # what links have set in this view
        self._carried: dict[str, str] = {}
        self._page: dict[str, str] = {}

    def follow(self, link: WrittenLink) -> WrittenLink:
        """A link that leads from anywhere to where this one leads from here."""
        try:
            view = self._view_named(link.view or self._view)
            self._arrive(view, link)
            _check_names(view, link)
        except InputError as error:
            raise LineError(link.line, f"The link {quoted(link.href)} fails. {error}") from error
        # A notation lasts until another is named, and a figure until a view is opened afresh.
        page = self._page | ({"figure": ""} if link.view else {}) | dict(link.page)
        self._page = {name: value for name, value in page.items() if value}
        return replace(link, view=self._view, settings=self._named, page=self._page)

    def _arrive(self, view: View, link: WrittenLink) -> None:
        settings = view.settings
        if unknown := [name for name in link.settings if name not in settings]:
            known = ", ".join(s.name for s in settings if s.control.kind != "hidden")
            missing = f"The {view.name} view has no setting {quoted(unknown[0])}."
            raise InputError(f"{missing} Use one of: {known}.")
        changes = settings.with_cleared(link.settings)
        kept = {} if link.view else {n: t for n, t in self._named.items() if n not in changes}
        resolved = link.follow(settings, self._carried | kept)
        # What outlives a link would depend on the way to a step, so every step names it.
        lasting = [s for s in settings if s.control.outlives_links and s.name in self._mentioned]
        named = [*kept, *link.settings, *(setting.name for setting in lasting)]
        self._view = view.name
        self._named = {name: as_text(resolved.state[name]) for name in named}
        # What waits for the learner to agree to a download cannot be checked yet.
        if any(isinstance(error, Offer) for error in resolved.errors.values()):
            self._named |= kept | dict(link.settings)
        elif resolved.errors:
            raise next(iter(resolved.errors.values()))
        self._carried |= {s.keys[0]: self._named[s.name] for s in lasting if s.control.shared}
