"""Follows a teacher's links, in order, as a learner would."""

import re
from collections.abc import Callable
from dataclasses import replace

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.lesson.tour.report import Report, listed
from ffn_widget.lesson.tour.steps import Tour, WrittenLink
from ffn_widget.ui.figures import declared
from ffn_widget.ui.settings import Offer
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views import DEFAULT_VIEW, VIEWS


def checked_tour(tour: Tour, view_named: Callable[[str], View]) -> Tour:
    """The tour with each step's opening as a whole state, the same by whatever way it is reached.

    All of the file's mistakes, and every link that does not work, are raised as one error.
    """
    links = [link for step in tour.steps for link in (step.opening, *step.links)]
    report = Report(list(tour.report.mistakes))
    walk = _Walk(view_named, {name for link in links for name in link.settings}, report)
    for link in tour.asides:
        _Walk(view_named, set(), report).follow(link)
    steps = []
    for step in tour.steps:
        steps.append(replace(step, opening=walk.follow(step.opening)) if step.has_stage else step)
        for link in step.links:
            walk.follow(link)
    if report.mistakes:
        raise InputError("\n".join(listed(tour.file, report.mistakes)))
    return replace(tour, steps=tuple(steps))


def _check_names(view: View, link: WrittenLink) -> None:
    """Its figure, its controls, its anchor and its notation."""
    if (notation := link.page.get("notation")) and notation not in ("rows", "columns"):
        raise InputError(f"The notation cannot be {quoted(notation)}. Use rows or columns.")
    if not (link.anchor or link.page):
        return
    layout = view.shell(live=True)["html"]
    figures = declared(view.name) or re.findall(r'data-plot="(\w+?)(?:_plot)?"', layout)
    anchors = re.findall(r'data-anchor="([\w-]+)"', layout)
    controls = [*(s.name for s in view.settings if s.control.kind != "hidden"), "none"]
    for kind, name, known in (
        *(("control", each, controls) for each in link.page.get("settings", "").split(",")),
        ("figure", link.page.get("figure"), figures),
        ("anchor", link.anchor, anchors),
    ):
        if name and name not in known:
            advice = f"Use one of: {', '.join(known)}." if known else "Leave it out."
            raise InputError(f"The {view.name} view has no {kind} {quoted(name)}. {advice}")


class _Walk:
    def __init__(
        self, view_named: Callable[[str], View], mentioned: set[str], report: Report
    ) -> None:
        """`mentioned` is every setting that some link of the lesson names."""
        self._view_named, self._mentioned, self._report = view_named, mentioned, report
        self._view = DEFAULT_VIEW
        self._named: dict[str, str] = {}  # what links have set in this view
        self._carried: dict[str, str] = {}
        self._page: dict[str, str] = {}

    def follow(self, link: WrittenLink) -> WrittenLink:
        """A link that leads from anywhere to where this one leads from here."""
        self._view = link.view or self._view
        if not link.view and self._view not in VIEWS:  # The link that named it has been refused.
            return link
        try:
            view = self._view_named(self._view)
            self._arrive(view, link)
            _check_names(view, link)
        except InputError as error:
            self._report.refuse(link.line, f"The link {quoted(link.href)} fails. {error}")
        # A notation lasts until another is named, and the rest until a view is opened afresh.
        page = self._page | ({"figure": "", "settings": ""} if link.view else {}) | dict(link.page)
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
        self._named = {name: as_text(resolved.state[name]) for name in named}
        # What waits for the learner to agree to a download cannot be checked yet.
        if any(isinstance(error, Offer) for error in resolved.errors.values()):
            self._named |= kept | dict(link.settings)
        elif resolved.errors:
            raise next(iter(resolved.errors.values()))
        self._carried |= {s.keys[0]: self._named[s.name] for s in lasting if s.control.shared}
