"""Follows a teacher's links, in order, as a learner would."""

from collections.abc import Callable
from dataclasses import replace

from ffn_widget.errors import InputError, quoted
from ffn_widget.tour.steps import LineError, Link, Tour
from ffn_widget.ui.settings import Offer
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views import DEFAULT_VIEW

_CARRIED = ("sentence", "seed")  # A link to a view keeps these, unless it names them.


def checked_tour(tour: Tour, view_named: Callable[[str], View]) -> Tour:
    """The tour with each step's opening as a whole state, the same by whatever way it is reached.

    A link that does not work is an error.
    """
    links = [link for step in tour.steps for link in (step.opening, *step.links)]
    pinned = [name for name in _CARRIED if any(name in link.settings for link in links)]
    walk = _Walk(view_named, pinned)
    steps = []
    try:
        for link in tour.asides:
            _Walk(view_named, []).follow(link)
        for step in tour.steps:
            opening = walk.follow(step.opening)
            for link in step.links:
                walk.follow(link)
            steps.append(replace(step, opening=opening))
    except InputError as error:
        raise InputError(f"{tour.file}: {error}" if tour.file else str(error)) from error
    return replace(tour, steps=tuple(steps))


class _Walk:
    def __init__(self, view_named: Callable[[str], View], pinned: list[str]) -> None:
        self._view_named, self._pinned = view_named, pinned
        self._view = DEFAULT_VIEW
        self._named: dict[str, str] = {}  # what links have set in this view
        self._carried: dict[str, str] = {}

    def follow(self, link: Link) -> Link:
        """A link that leads from anywhere to where this one leads from here."""
        try:
            self._arrive(self._view_named(link.view or self._view), link)
        except InputError as error:
            raise LineError(link.line, f"The link {quoted(link.href)} fails. {error}") from error
        return replace(link, view=self._view, settings=self._named)

    def _arrive(self, view: View, link: Link) -> None:
        settings = view.settings
        if unknown := [name for name in link.settings if name not in settings]:
            known = ", ".join(s.name for s in settings if s.control.kind != "hidden")
            missing = f"The {view.name} view has no setting {quoted(unknown[0])}."
            raise InputError(f"{missing} Use one of: {known}.")
        cleared = {name for changed in link.settings for name in settings[changed].control.clears}
        kept = {} if link.view else {n: t for n, t in self._named.items() if n not in cleared}
        resolved = settings.resolve(link.settings, self._carried | kept)
        named = [*kept, *link.settings, *(name for name in self._pinned if name in settings)]
        self._view = view.name
        self._named = {name: as_text(resolved.state[name]) for name in named}
        # What waits for the learner to agree to a download cannot be checked yet.
        if any(isinstance(error, Offer) for error in resolved.errors.values()):
            self._named |= kept | dict(link.settings)
        elif resolved.errors:
            raise next(iter(resolved.errors.values()))
        for name in self._pinned:
            if name in settings and settings[name].control.shared:
                self._carried[f"shared.{name}"] = self._named[name]
