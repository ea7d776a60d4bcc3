"""The lesson as one HTML file: every frame, computed here, and a player that picks among them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from bokeh.resources import Resources

from ffn_widget.export.links import links_in
from ffn_widget.export.packing import packed
from ffn_widget.export.plan import Plan, ViewPlan
from ffn_widget.export.tables import setting_table
from ffn_widget.lesson import Lesson
from ffn_widget.resources import asset
from ffn_widget.runtime import Runtime
from ffn_widget.ui import markup, page, work
from ffn_widget.ui.frame import compact
from ffn_widget.ui.link import Link
from ffn_widget.ui.view import View
from ffn_widget.views import showing


def export_html(
    lesson: Lesson,
    names: Sequence[str],
    start: Mapping[str, str],
    first: str,
    runtime: Runtime | None = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> str:
    """The named views, opening on `first`, with the settings in `start`.

    `runtime` is the file, beside the page, that computes whatever is typed. Without it, typed
    settings have only the values that `start` or a link gives them.
    """
    # The browser's Python has neither a real model's weights nor a teacher's.
    stored_only = [*showing("models"), *lesson.course.network_views]
    computed = [name for name in names if runtime and name not in stored_only]
    body = lesson.body(names, live=False, tour=lesson.tour)
    routes = lesson.tour.routes() if set(lesson.tour.views) <= set(names) else []
    # The menu's links change nothing, and one that names no view is a step on some route.
    routes += [
        [text] for text in links_in(body) if (link := Link.parse(text)).view and link.settings
    ]
    layouts = {}
    for done, name in enumerate(names):
        work.report("Preparing the views", done / len(names))
        layouts[lesson.view(name)] = _shell(lesson.view(name), False)["html"]
    plan = Plan(layouts, start, routes)
    for warning in plan.warnings:
        warn(warning)
    blocks: dict[str, int] = {}
    with work.in_bulk():
        indices = {
            name: _index(each, name in computed, blocks) for name, each in plan.views.items()
        }
    boot = {
        "html": body,
        "live": bool(runtime),
        "wholePage": True,
        "first": first,
        "start": dict(start),
        "indices": indices,
        "runtime": runtime and {"file": runtime.name, "size": len(runtime.data)},
        "computed": computed,
    }
    return markup.render(
        "page/export.html",
        title=page.TITLE,
        stylesheet=page.stylesheet(),
        bokeh=_bokeh(),
        boot=boot,
        blocks=blocks,
        worker=runtime and asset("script/worker.js"),
        script=page.script("player"),
    )


@cache
def _bokeh() -> list[str]:
    return Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw


@lru_cache(maxsize=32)
def _shell(view: View, live: bool) -> dict[str, Any]:
    return view.shell(live)


def _index(plan: ViewPlan, live: bool, blocks: dict[str, int]) -> int:
    """Adds a view's tables to the file's blocks, and then the block that says which is which."""
    settings = plan.view.settings
    offered = [setting for setting in settings if setting.control.kind != "hidden"]
    tables: dict[str, int] = {}
    index = {
        "shell": _shell(plan.view, live),
        "settings": [
            {"name": s.name, "label": s.label, "keys": s.keys, "liveOnly": s.live_only}
            for s in offered
        ],
        "spellings": plan.spellings,
        "combinations": [
            {
                "settings": [_place(tables, setting_table(settings, s, typed)) for s in offered],
                "parts": [_place(blocks, part.packed) for part in parts],
            }
            for typed, parts in plan.tables.items()
        ],
    }
    return _place(blocks, packed(f'{compact(index)[:-1]},"tables":[{",".join(tables)}]}}'))


def _place(stored: dict[str, int], text: str) -> int:
    return stored.setdefault(text, len(stored))
