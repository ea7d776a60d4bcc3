"""One view's stored frames, for transport/stored.js: an index, and the blocks that it names."""

from dataclasses import dataclass
from typing import Any

from ffn_widget.export.packing import content_name, packed
from ffn_widget.export.plan import ViewPlan
from ffn_widget.export.tables import setting_table
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import compact
from ffn_widget.ui.view import View


@dataclass(frozen=True)
class StoredView:
    index: str  # the name of the block that says which table is which
    blocks: dict[str, bytes]  # Named by their contents, so a browser may keep them for ever.


@remembered(megabytes=12)
def shell_of(view: View, live: bool) -> dict[str, Any]:
    return view.shell(live)


def store(plan: ViewPlan, live: bool) -> StoredView:
    """`live` says whether the view has fields, since a Python can answer what is typed in them."""
    settings = plan.view.settings
    offered = [setting for setting in settings if setting.control.kind != "hidden"]
    blocks: dict[str, bytes] = {}
    tables: dict[str, int] = {}

    def block(data: bytes) -> str:
        blocks[name := content_name(data)] = data
        return name

    index = {
        "shell": shell_of(plan.view, live),
        "settings": [{"name": s.name, "keys": s.keys, "liveOnly": s.live_only} for s in offered],
        "spellings": plan.spellings,
        "combinations": [
            {
                "settings": [
                    tables.setdefault(setting_table(settings, s, typed), len(tables))
                    for s in offered
                ],
                "parts": [block(part.packed) for part in parts],
                "fixed": {name: text for name, text in typed if not settings[name].live_only},
            }
            for typed, parts in plan.tables.items()
        ],
    }
    name = block(packed(f'{compact(index)[:-1]},"tables":[{",".join(tables)}]}}'))
    return StoredView(name, blocks)
