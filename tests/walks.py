"""Seeded walks through a view, to put the same requests to two back ends."""

import json
import random

from ffn_widget.common.resources import asset
from ffn_widget.lesson.answers import Request
from ffn_widget.ui.linker import link
from ffn_widget.ui.spelling import as_text

BAD = ["banana", "-1", "1e999", "1,2;3", "{", "<b>é</b>" * 9]


def walk(lesson, view, typed, steps, values=None):
    """Pairs of a request and Python's reply. `typed` lists the texts to try for some settings."""
    chance, settings = random.Random(0), lesson.view(view).settings
    offered = [s for s in settings if s.name in typed or (s.options and not s.live_only)]
    values, shown = values or {}, None
    for _ in range(steps):
        state, setting = settings.resolve({}, values).state, chance.choice(offered)
        texts = typed.get(setting.name) or [*map(as_text, setting.options(state).labels)] * 6 + BAD
        changes = dict.fromkeys(setting.control.clears, "") | {setting.name: chance.choice(texts)}
        request = {"view": view, "changes": changes, "values": values, "shown": shown}
        reply = lesson.answer(Request.from_message(request))
        yield request, reply
        values = shown = reply["values"]


def add_probe(page, module):
    """Runs a module of the test's own, which may import the script's and must define `probe`."""
    code = link(["probe.js"], lambda n: module if n == "probe.js" else asset(f"script/{n}"))
    page.add_script_tag(content=code, type="module")
    page.wait_for_function("'probe' in globalThis")


def essence(reply):
    """What a learner sees of a reply."""
    parts = [json.loads(part) if isinstance(part, str) else part for part in reply["parts"]]
    return {
        "values": reply["values"],
        "options": {n: each for n, each in reply["options"].items() if n in reply["values"]},
        "errors": {name: error["message"] for name, error in reply["errors"].items()},
        "pieces": {slot: piece for part in parts for slot, piece in part.items()},
    }
