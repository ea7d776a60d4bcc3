"""The lesson's answer to a browser: from a request for a state to the frame that shows it."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ffn_widget.common import language
from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import ORIGINAL, find
from ffn_widget.jobs.cache import remembered
from ffn_widget.jobs.slow import Call, NotReady
from ffn_widget.lesson.tour import Tour, built_in_tour, checked_tour
from ffn_widget.ui import markup, page
from ffn_widget.ui.about import about
from ffn_widget.ui.frame import Frame, compact
from ffn_widget.ui.link import Link
from ffn_widget.ui.settings import Offer, SettingsFunction, State
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views import DEFAULT_VIEW, GROUPS, PATH, VIEWS, Course, build_view, showing

MAX_VALUES = 400  # Every view's choices travel together, a quiz's 50 answers among them.
MAX_VALUE_CHARACTERS = 200_000  # above every setting's own limit, which so gives the message

_numbers = itertools.count()


@dataclass(frozen=True)
class Request:
    """A browser keeps its own state and sends it each time, so the server keeps none for it."""

    view: str
    changes: Mapping[str, str]  # just typed, chosen, or read from the URL
    values: Mapping[str, str]  # the last good state, of this view and others
    shown: Mapping[str, str] | None = None  # what this view shows now; None before it is opened
    afresh: bool = False  # The changes are those of a link that names the view.
    language: str = ORIGINAL

    @classmethod
    def from_message(cls, message: Mapping[str, Any]) -> "Request":
        shown = None if message.get("shown") is None else _texts(message["shown"])
        changes, values = _texts(message.get("changes", {})), _texts(message.get("values", {}))
        view, afresh = str(message.get("view"))[:100], bool(message.get("afresh"))
        return cls(view, changes, values, shown, afresh, cls.language_of(message))

    @staticmethod
    def language_of(message: Mapping[str, Any]) -> str:
        return find(str(message.get("language"))[:40]) or ORIGINAL


def _texts(values: object) -> dict[str, str]:
    if not isinstance(values, dict) or len(values) > MAX_VALUES:
        raise InputError(f"A request holds at most {MAX_VALUES} named settings.")
    if not all(isinstance(text, str) for text in values.values()):
        raise InputError("A setting’s value must be sent as text.")
    # A browser's string can hold half of a character, which cannot be sent back.
    return {
        n: t[:MAX_VALUE_CHARACTERS].encode(errors="replace").decode() for n, t in values.items()
    }


class Lesson:
    """The views of one course, each built when it is first opened and then shared by all."""

    def __init__(
        self, course: Course | None = None, tour: Tour | None = None, usual_language: str = ORIGINAL
    ) -> None:
        """`tour` is a teacher's guided lesson, in place of the built-in one."""
        self.usual_language = usual_language  # for a visitor whose link names none
        self.number = next(_numbers)  # by which a worker knows it
        self.course = course or Course()
        self._views: dict[str, View] = {}
        self._shells: dict[tuple[str, str], dict[str, Any]] = {}
        self._bodies: dict[object, str] = {}
        # A class mostly looks at the same few states.
        self._part_json = remembered(megabytes=32)(_part_json)
        for number, question in enumerate(self.course.quiz or (), start=1):
            for answer in question.answers:
                try:
                    self.check_link(answer.link)
                except InputError as error:
                    raise InputError(
                        f"Question {number} of the quiz has a bad link. {error}"
                    ) from error
        self.own_tour = tour and checked_tour(tour, self.view)

    @property
    def tour(self) -> Tour:
        """The built-in one loses the steps whose claims a teacher's material would make false."""
        recorded = [] if self.course.has_shipped_examples else showing("models")
        return self.own_tour or built_in_tour(*self.course.network_views, *recorded)

    def view(self, name: str) -> View:
        name = name.strip().lower()
        if name not in VIEWS:
            raise InputError(f"There is no view {quoted(name)}. Use one of: {', '.join(VIEWS)}.")
        if name not in self._views:
            self._views[name] = build_view(name, self.course)
        return self._views[name]

    def shell(self, view: View) -> dict[str, Any]:
        if (key := (view.name, language.current())) not in self._shells:
            self._shells[key] = view.shell(live=True)
        return self._shells[key]

    def body(
        self, names: Iterable[str] = VIEWS, live: bool = True, tour: Tour | None = None
    ) -> str:
        """The page around these views."""
        key = tuple(names), live, id(tour), language.current()
        if key not in self._bodies:
            self._bodies[key] = self._body(key[0], live, tour)
        return self._bodies[key]

    def _body(self, names: tuple[str, ...], live: bool, tour: Tour | None) -> str:
        views = {name: title for name, title in VIEWS.items() if name in names}
        groups = {title: [n for n in group if n in views] for title, group in GROUPS.items()}
        return markup.render(
            "page/body.html",
            title=page.TITLE,
            views=views,
            groups={title: group for title, group in groups.items() if group},
            path=PATH if set(PATH) <= set(views) else (),
            openings=self.course.openings,
            about=about,
            live=live,
            tour=tour,
            ending=markup.prose("page/ending.md"),
            reading=markup.prose("page/reading.md"),
        )

    def checked(self, views: list[View], settings: Mapping[str, str]) -> dict[str, str]:
        """A programmer's or teacher's settings in their URL spelling. A bad one is an error.

        Each must suit at least one of the views; the others fall back to their default.
        """
        good: dict[str, str] = {}
        errors: dict[str, InputError] = {}
        for view in views:
            if any(name in view.settings and name not in good for name in settings):
                resolved = view.settings.resolve(settings)
                errors = resolved.errors | errors
                for name in settings:
                    if name in view.settings and name not in resolved.errors:
                        good.setdefault(name, as_text(resolved.state[name]))
        for name in settings:
            if name not in good:
                known = ", ".join(dict.fromkeys(s.name for view in views for s in view.settings))
                unknown = InputError(f"There is no setting {quoted(name)}. Use one of: {known}.")
                raise errors.get(name, unknown)
        return good

    def check_link(self, link: Link | None) -> None:
        """What waits for a learner to agree to a download cannot be checked yet."""
        if link:
            with suppress(Offer):
                self.checked([self.view(link.view or DEFAULT_VIEW)], link.settings)

    def answer(self, request: Request, placeholders: bool = False) -> dict[str, Any]:
        """The state that the request leads to, and whatever of it the browser does not show yet.

        A reply that holds `placeholders` says that it is `unfinished`.
        """
        with language.using(request.language):
            return self._answer(request, placeholders)

    def _answer(self, request: Request, placeholders: bool) -> dict[str, Any]:
        view = self.view(request.view)
        link = Link(view.name if request.afresh else "", request.changes)
        resolved = link.follow(view.settings, request.values)
        state = resolved.state
        values = {
            s.name: as_text(state[s.name]) for s in view.settings if s.control.kind != "hidden"
        }

        def stale(function: SettingsFunction[Any]) -> bool:
            shown = request.shown
            return shown is None or any(shown.get(n) != values.get(n) for n in function.reads)

        reply = {
            "view": view.name,
            "values": values,
            "changed": [n for n in values if values[n] != as_text(view.settings[n].default(state))],
            "errors": {
                name: _explained(error, None if name in request.changes else resolved.refused[name])
                for name, error in resolved.errors.items()
            },
            "options": {
                s.name: s.options(state).for_browser()
                for s in view.settings
                if s.options and stale(s.options)
            },
            **self._parts(
                filter(stale, view.parts), state, view.placeholders if placeholders else {}
            ),
        }
        if request.shown is None:
            reply["shell"] = self.shell(view)
        return reply

    def _parts(
        self,
        parts: Iterable[SettingsFunction[Frame]],
        state: State,
        placeholders: Mapping[Callable[..., Frame], Callable[[], Frame]],
    ) -> dict[str, Any]:
        """Every part is tried, so that all of their slow calls can wait in line together."""
        reply: dict[str, Any] = {"parts": []}
        missing: list[Call] = []
        for part in parts:
            try:
                reply["parts"].append(self._part_json(part, *(state[n] for n in part.reads)))
            except NotReady as needed:
                if part.function in placeholders and needed.args[0].optional:
                    reply["parts"].append(compact(placeholders[part.function]().pieces()))
                    reply["unfinished"] = True
                else:
                    missing += needed.args
        if missing:
            raise NotReady(*missing)
        return reply


def _explained(error: InputError, earlier: str | None) -> dict[str, Any]:
    """`earlier` is the value at fault, if it was not just changed: a prompt, for another model."""
    offer = {"button": error.button, "changes": error.changes} if isinstance(error, Offer) else None
    return {"message": str(error), "offer": offer, "earlier": earlier}


def _part_json(part: SettingsFunction[Frame], *values: Any) -> str:
    return compact(part(dict(zip(part.reads, values, strict=True))).pieces())
