"""What worker.js calls: the lesson's own answers, from inside the browser."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from ffn_widget.common.errors import InputError
from ffn_widget.export.runtime import networks
from ffn_widget.jobs.progress import Cancelled, reporting_to
from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.ui.frame import compact
from ffn_widget.ui.view import View
from ffn_widget.views import Course


class BrowserLesson(Lesson):
    def __init__(self, network: Iterable[int] = b"") -> None:
        """`network` holds the bytes of a teacher's, if there is one."""
        data = bytes(network)
        super().__init__(Course(network=networks.from_bytes(data) if data else None))

    def shell(self, view: View) -> dict[str, Any]:
        return {}  # The page has it, and there is no Bokeh here to make it.

    def reply(self, message: str, is_wanted: Callable[[str, float | None], bool]) -> str:
        """JSON for JSON. Slow work tells `is_wanted` its progress, and stops if that says no."""

        def listen(doing: str, share: float | None) -> None:
            if not is_wanted(doing, share):
                raise Cancelled

        try:
            with reporting_to(listen):
                return compact(self.answer(Request.from_message(json.loads(message))))
        except InputError as error:
            return compact({"problem": str(error)})
        except Cancelled:
            return "{}"
