"""The Panel component: it carries the page's requests to NumPy, and keeps both sides in step."""

import base64
from collections.abc import Mapping
from functools import cache
from typing import Any

import param
from bokeh.document import Document

from ffn_widget.common import language
from ffn_widget.export.packing import packed
from ffn_widget.jobs.cache import remembered
from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.live.internals import class_attributes
from ffn_widget.live.parameters import declare, python_name
from ffn_widget.live.settings_component import SettingsComponent
from ffn_widget.live.visit import Visit
from ffn_widget.ui import page
from ffn_widget.ui.about import about
from ffn_widget.ui.frame import compact
from ffn_widget.views.own import NETWORK_CLASSES

Reply = dict[str, Any]


def _packed(value: object) -> str:
    return base64.b64encode(packed(compact(value))).decode()


_packed_page = remembered(megabytes=32)(_packed)


class Widget(SettingsComponent):
    """One view of the lesson.

    The page keeps its own state, and sends it with each request. `_revision` counts the changes to
    the parameters: a page that names an earlier one has missed a change, and is given all anew.
    """

    theme: Any = param.Selector(
        objects=["", "light", "dark"], constant=True, doc="Empty: the system’s."
    )

    def __init__(self, query: Mapping[str, str] | None = None, /, **params: Any) -> None:
        """With a `query`, it is the whole lesson, on a page of its own at that address.

        No program holds such a page, so its clicks are spared the setting of parameters.
        """
        self._query, self._revision = query, 0
        self._visitor: tuple[Lesson, Visit] | None = None
        self._shell = ""  # as the page has it
        stretch = {} if "width" in params else {"sizing_mode": "stretch_width"}
        super().__init__(**({"margin": 0} | stretch | params))
        # What Reset goes back to.
        self._start = {n: text for n, text in self._values.items() if python_name(n) in params}
        self._revision = 1

    @property
    def _visit(self) -> Visit:
        if not self._visitor or self._visitor[0] is not self._lesson:
            self._visitor = self._lesson, Visit(self._lesson)
        return self._visitor[1]

    @property
    def first_language(self) -> str:
        """The one that it opens in. A widget is in English, as its parameters are."""
        if self._query is None:
            return language.ORIGINAL
        return language.find(self._query.get("lang", "")) or self._lesson.usual_language

    def opening(self, document: Document | None) -> tuple[str, str]:
        query, served = self._query, bool(document and document.session_context)
        if document and served:
            document.on_session_destroyed(lambda context: self._visit.close())
        if query is not None:
            first = {"view": self._view_name, "language": self.first_language}
            reply = self._answer({**first, "changes": query, "values": query})
        elif served:
            reply = self._answer({"view": self._view_name, "revision": 0})
        else:  # A notebook may be saved with this frame as its only one, so it waits for it.
            reply = self._stamped(
                self._lesson.answer(Request(self._view_name, {}, self._values)), True
            )
        with language.using(self.first_language):
            body = self._lesson.body(tour=None if query is None else self._lesson.tour)
        # A socket is not compressed. A widget's styles stay Panel's, so that a user's follow them.
        stylesheet = page.stylesheet() if query is None else ""
        html = body if stylesheet else f"<style>{page.stylesheet()}</style>{body}"
        boot = {
            "blocks": {"html": _packed_page(html), "reply": _packed(reply)},
            "wholePage": query is not None,
            "query": {"embed": "1", "theme": self.theme} if query is None else query,
            "first": self._view_name,
            "start": self._start,
        }
        return compact(boot), stylesheet

    def _handle_msg(self, data: Any) -> None:
        if isinstance(data, dict):
            reply = self._answer(data)
            self._send_msg(compact({"id": str(data.get("id"))[:40], **reply}))
            self._follow(reply)

    def _changed_in_python(self) -> None:
        """The whole frame is sent: a notebook's kernel answers no request while a cell runs."""
        self._revision += 1
        if self.is_shown:
            shell, reply = self._shell, self._answer({"view": self._view_name, "revision": -1})
            if shell == self._shell:
                reply.pop("shell", None)
            self._send_msg(compact(reply))

    def _answer(self, message: Mapping[str, Any]) -> Reply:
        ours = self._query is None and message.get("view") == self._view_name
        behind = ours and message.get("revision", self._revision) != self._revision
        if behind:
            message = {**message, "values": self._values, "shown": None}
        reply = self._visit.answer(message)
        if not ours or "values" not in reply or message.get("finish"):
            return reply
        self._revision += self._differs(reply)
        return self._stamped(reply, adopt=behind)

    def _stamped(self, reply: Reply, adopt: bool) -> Reply:
        self._shell = reply["shell"]["html"] if "shell" in reply else self._shell
        return {**reply, "revision": self._revision, "adopt": adopt}

    def _differs(self, reply: Reply) -> bool:
        return not reply["values"].items() <= self._values.items()

    def _follow(self, reply: Reply) -> None:
        """After the reply is on its way, so that no watcher holds up the page."""
        if "revision" in reply and self._differs(reply):
            self._changed_in_browser(self._view.settings.resolve({}, reply["values"]).state)


@cache
def widget_class(lesson: Lesson, name: str) -> type[Widget]:
    parameters = declare(lesson.view(name))
    if kind := NETWORK_CLASSES.get(about(name).shows):
        parameters |= {
            "ffn": param.Parameter(doc=f"Your own {kind.__name__}.", allow_refs=True),
            "rows": param.Parameter(doc="Its input rows, (tokens, d).", allow_refs=True),
        }
    attributes = {
        "_view_name": name,
        "_first_lesson": lesson,
        "_ours": frozenset(parameters),
        **class_attributes(page.script("transport/live"), [*parameters, "theme"]),
    }
    return type(f"{name.title()}Widget", (Widget,), parameters | attributes)
