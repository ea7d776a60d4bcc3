"""The live lesson: a Panel component that carries the browser's requests to NumPy and back."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import panel as pn
import param
from bokeh.core.templates import get_env
from panel.custom import JSComponent
from panel.io.state import set_curdoc

from ffn_widget.errors import InputError
from ffn_widget.lesson import Lesson
from ffn_widget.resources import asset
from ffn_widget.ui import page
from ffn_widget.ui.frame import compact
from ffn_widget.ui.spelling import as_text
from ffn_widget.views import DEFAULT_VIEW, VIEWS
from ffn_widget.visit import Visit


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
                {
                    "view": view if view in VIEWS else DEFAULT_VIEW,
                    "changes": dict(query),
                    "values": dict(query),
                }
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
