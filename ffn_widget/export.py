"""The lesson as one HTML file: every frame, computed here, and a player that picks among them."""

import base64
import gzip
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from bokeh.resources import Resources

from ffn_widget.lesson import Lesson
from ffn_widget.ui import markup, page, work
from ffn_widget.ui.frame import compact
from ffn_widget.ui.settings import Reader, Setting, Settings, State
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views import VIEWS


def export_html(lesson: Lesson, names: Sequence[str], start: Mapping[str, str], first: str) -> str:
    """The named views, opening on `first`. Settings that are live only stay as in `start`."""
    packed = {}
    for done, name in enumerate(names):
        work.report(f"Computing the {VIEWS[name]} view", done / len(names))
        with work.reporting_to(None):
            packed[name] = _packed(_tabulate(lesson.view(name), start))
    boot = {
        "html": page.body({name: VIEWS[name] for name in names}, live=False),
        "live": False,
        "wholePage": True,
        "first": first,
        "start": dict(start),
    }
    return markup.render(
        "page/export.html",
        title=page.TITLE,
        stylesheet=page.stylesheet(),
        bokeh=Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw,
        boot=boot,
        packed=packed,
        script=page.script("player"),
    )


def _packed(text: str) -> str:
    """Compressed one by one, so that a view costs nothing until it is opened."""
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _tabulate(view: View, start: Mapping[str, str]) -> str:
    """JSON of all that the view can show. Tables hold indices into one list of distinct pieces."""
    fixed = view.settings.resolve({}, start).state
    pieces: dict[str, int] = {}

    def stored(piece: object) -> int:
        return pieces.setdefault(compact(piece), len(pieces))

    def table(reader: Reader[Any], entry: Callable[[Any], object]) -> dict[str, Any]:
        varied = _enumerable_inputs(view.settings, reader)
        entries = {
            "|".join(as_text(state[s.name]) for s in varied): entry(reader(state))
            for state in _states(varied, fixed)
        }
        return {"reads": [s.name for s in varied], "entries": entries}

    def choices(setting: Setting) -> dict[str, Any]:
        if setting.live_only or setting.options is None:
            return {"fixed": as_text(fixed[setting.name])}
        return table(
            setting.options, lambda o: stored([o.for_browser(), as_text(o.default), o.allowed])
        )

    offered = [s for s in view.settings if s.control.kind != "hidden"]
    tables = {
        "shell": view.shell(live=False),
        "settings": [{"name": s.name, "label": s.label, **choices(s)} for s in offered],
        "parts": [
            table(part, lambda frame: {slot: stored(p) for slot, p in frame.pieces().items()})
            for part in view.parts
        ],
    }
    return f'{{"tables":{compact(tables)},"pieces":[{",".join(pieces)}]}}'


def _enumerable_inputs(settings: Settings, reader: Reader[Any]) -> list[Setting]:
    """The enumerable settings that a function reads, and those that decide their options."""
    needed = set(reader.reads)
    for setting in reversed(list(settings)):
        if setting.name in needed and setting.options:
            needed.update(setting.options.reads)
    return [s for s in settings if s.name in needed and not s.live_only]


def _states(varied: Sequence[Setting], state: State) -> Iterator[State]:
    if not varied:
        yield state
    elif options := varied[0].options:
        for value in options(state).labels:
            yield from _states(varied[1:], {**state, varied[0].name: value})
