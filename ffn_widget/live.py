"""The live lesson: a Panel component that carries the browser's requests to NumPy and back."""

import dataclasses
import logging
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import panel as pn
import param
from bokeh.core.templates import get_env
from panel.custom import JSComponent
from panel.io.state import set_curdoc

from ffn_widget.errors import InputError
from ffn_widget.export import export_html
from ffn_widget.lesson import Lesson, Request
from ffn_widget.resources import asset
from ffn_widget.ui import page, work
from ffn_widget.ui.frame import compact
from ffn_widget.ui.settings import as_text
from ffn_widget.views import DEFAULT_VIEW, VIEWS

Reply = dict[str, Any]


class Visit:
    """One visitor's requests. Quick ones are answered at once.

    A slow one becomes the visitor's one job, and the browser asks again until it is done. So the
    server runs no timer for anyone, and a result is only ever given to the request that wants it.
    """

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._job: tuple[object, work.Job] | None = None

    def answer(self, message: Mapping[str, Any]) -> Reply:
        try:
            request = Request.from_message(message)
            if message.get("download"):
                whole = message["download"] == "lesson"
                return self._run((request, whole), partial(self._download, request, whole))
            return self._run(request, partial(self._lesson.answer, request))
        except InputError as error:
            return {"problem": str(error)}
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            return {"problem": "Something went wrong on the server, so nothing has changed."}

    def _run(self, key: object, function: Callable[[], Reply]) -> Reply:
        if self._job and self._job[0] == key and self._job[1].future.done():
            (_, job), self._job = self._job, None
            return job.future.result()
        try:
            with work.on_event_loop():
                return function()
        except work.Deferred as deferred:
            if self._job and self._job[0] != key:
                self._job[1].future.cancel()  # if it has not started
            if self._job is None or (self._job[0] != key and self._job[1].future.done()):
                self._job = key, work.Job(deferred.lane, function)
            return {"waiting": self._job[1].doing, "share": self._job[1].share}

    def _download(self, request: Request, whole: bool) -> Reply:
        work.slow("export", "Making the file")
        view = self._lesson.view(request.view)
        state = view.settings.resolve({}, request.values).state
        start = {s.name: as_text(state[s.name]) for s in view.settings if not s.live_only}
        start |= {n: request.values[n] for n in ("sentence", "seed") if n in request.values}
        names = list(VIEWS) if whole else [view.name]
        recorded_only = Lesson(dataclasses.replace(self._lesson.course, models=()))
        return {"file": export_html(recorded_only, names, start, first=view.name)}


class LessonComponent(JSComponent):
    """The lesson's native controls and plots. It uses messages, which Panel does not debounce."""

    boot = param.String(doc="JSON: the page, and the first frame, so that it needs no round trip.")

    _esm = page.script("live")

    def __init__(self, lesson: Lesson, query: Mapping[str, str], whole_page: bool) -> None:
        self._visit = Visit(lesson)
        view = query.get("view", "").strip().lower()
        boot = {
            "html": _body(),
            "live": True,
            "wholePage": whole_page,
            "query": dict(query),
            "first": DEFAULT_VIEW,
            "start": {},
            "reply": self._visit.answer(
                {"view": view if view in VIEWS else DEFAULT_VIEW, "changes": dict(query)}
            ),
        }
        super().__init__(boot=compact(boot), sizing_mode="stretch_width", margin=0)  # type: ignore[no-untyped-call]

    def _get_model(self, *arguments: Any, **options: Any) -> Any:
        # Panel's own stylesheets are of no use here, and come from a CDN whenever the websocket
        # reaches another process than the page did.
        model: Any = super()._get_model(*arguments, **options)
        model.stylesheets = [page.stylesheet()]
        return model

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        # Panel would also switch its busy indicator on and off. The page has none, and that takes
        # an eighth of an answer's time.
        with set_curdoc(doc):
            self._process_event(event)

    def _handle_msg(self, data: Any) -> None:
        _send_without_delay()
        if isinstance(data, dict):
            self._send_msg(compact({"id": str(data.get("id"))[:40], **self._visit.answer(data)}))


def _send_without_delay() -> None:
    """Bokeh writes a message in three pieces, and TCP would hold the last back for up to 40 ms."""
    context = pn.state.curdoc.session_context if pn.state.curdoc else None
    session = getattr(context, "session", None)  # A notebook has none.
    for connection in getattr(session, "_subscribed_connections", ()):
        if socket := getattr(connection._socket, "ws_connection", None):
            socket.set_nodelay(True)


@cache
def _body() -> str:
    return page.body(VIEWS, live=True)


@cache
def _default_lesson() -> Lesson:
    return Lesson()


def serve_page(lesson: Lesson | None = None) -> None:
    """Make the lesson the current visitor's page, in the state that their URL asks for."""
    pn.extension()
    query = {
        name.lower(): values[-1].decode(errors="replace")
        for name, values in pn.state.session_args.items()
    }
    component = LessonComponent(lesson or _default_lesson(), query, whole_page=True)
    # Panel's own URL syncing adds history entries, so the page keeps its URL itself.
    document = component.server_doc(title=page.TITLE, location=False)
    document.template = _template()


@cache
def _template() -> Any:
    return get_env().from_string(asset("page/live.html"))


def single_view(view: str, settings: Mapping[str, object]) -> LessonComponent:
    lesson = _default_lesson()
    texts = {name: as_text(value) for name, value in settings.items()}
    theme = texts.pop("theme", "")
    if theme not in ("", "light", "dark"):
        raise InputError(f"theme cannot be {theme!r}. Use light or dark.")
    query = lesson.checked([lesson.view(view)], texts) | {
        "view": view,
        "embed": "1",
        "theme": theme,
    }
    pn.extension()  # A notebook needs it to show Panel objects.
    return LessonComponent(lesson, query, whole_page=False)
