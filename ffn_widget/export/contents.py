"""What an export holds, whether it is written as one file or as a site."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from bokeh.resources import Resources

from ffn_widget.common.language import _
from ffn_widget.common.resources import asset
from ffn_widget.export.links import links_in
from ffn_widget.export.packing import content_name, packed
from ffn_widget.export.plan import Plan
from ffn_widget.export.runtime import Runtime, networks
from ffn_widget.export.stored import shell_of, store
from ffn_widget.jobs.progress import report, stage
from ffn_widget.lesson.answers import Lesson
from ffn_widget.ui.link import Link
from ffn_widget.views import showing


@dataclass(frozen=True)
class Contents:
    body: str  # the page around the views
    boot: dict[str, Any]  # what script/transport/player.js calls its `Contents`
    blocks: dict[str, bytes]


def prepare(
    lesson: Lesson,
    names: Sequence[str],
    start: Mapping[str, str],
    first: str,
    runtime: Runtime | None,
    warn: Callable[[str], None],
) -> Contents:
    """The named views, opening on `first`, with the settings in `start`.

    `runtime` is the file that computes whatever is typed. Without it, typed settings have only
    the values that `start` or a link gives them.
    """
    body = lesson.body(names, live=False, tour=lesson.tour)
    routes = lesson.tour.routes() if set(lesson.tour.views) <= set(names) else []
    # The menu's links change nothing, and one that names no view is a step on some route.
    routes += [
        [text] for text in links_in(body) if (link := Link.parse(text)).view and link.settings
    ]
    layouts = {}
    for done, name in enumerate(names):
        report(_("Preparing the views"), done / len(names))
        layouts[lesson.view(name)] = shell_of(lesson.view(name), False)["html"]
    plan = Plan(layouts, start, routes)
    for warning in plan.warnings:
        warn(warning)

    # The browser's Python has no real model's weights.
    computed = [name for name in names if runtime and name not in showing("models")]
    network = _network_for(lesson, computed)
    if network is None:
        computed = [name for name in computed if name not in lesson.course.network_views]
    with stage(_("Making the file")):
        views = {name: store(each, name in computed) for name, each in plan.views.items()}
    blocks = {name: data for view in views.values() for name, data in view.blocks.items()}
    if network:
        blocks[content_name(network)] = network
    boot = {
        "first": first,
        "start": dict(start),
        "indices": {name: view.index for name, view in views.items()},
        "computed": computed,
        "runtime": runtime
        and {
            "file": runtime.name,
            "size": len(runtime.data),
            "worker": asset("script/python/worker.js"),
            "network": network and content_name(network),
        },
    }
    return Contents(body, boot, blocks)


def _network_for(lesson: Lesson, computed: Sequence[str]) -> bytes | None:
    """The teacher's network as a block, if a view of it has a setting that only Python answers."""
    network = lesson.course.network
    views = [lesson.view(name) for name in lesson.course.network_views if name in computed]
    needed = any(setting.live_only for view in views for setting in view.settings)
    if network is None or not needed or not networks.is_small(network):
        return None
    return packed("{}", networks.as_bytes(network))


@cache
def bokeh_scripts() -> list[str]:
    return Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw
