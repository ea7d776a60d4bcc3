"""Reference values, and the lesson without a browser."""

import html
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from ffn_widget.common import language
from ffn_widget.lesson.answers import Lesson, Request

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests/reference"
TINY = REFERENCE / "tiny"
LESSON = Lesson()
LINK_CASES = tomllib.loads((ROOT / "tests/link_cases.toml").read_text(encoding="utf-8"))
LINK_START = {"sentence": "Hello world", "seed": "3"}
MARKUP = "</script><img/src=x/onerror=window.hacked=1>\"'&amp;{{7*7}}"


def cases(name):
    return json.loads((REFERENCE / f"{name}.json").read_text(encoding="utf-8"))["cases"]


def numbers(text):
    """The numbers in a caption."""
    found = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?", text.replace("−", "-"))
    return [float(each.replace(",", "")) for each in found]


class Shown:
    """What a view shows when it is opened with these URL parameters."""

    def __init__(self, view, lesson=LESSON, **settings):
        self.reply = lesson.answer(
            Request(view, {n: str(v) for n, v in settings.items()}, {}, language=language.current())
        )
        self.values = self.reply["values"]
        self.errors = {name: error["message"] for name, error in self.reply["errors"].items()}
        # The claims read numbers as English writes them.
        parts = (re.sub(r"\u202f(?<=\d.)(?=\d)", ",", part) for part in self.reply["parts"])
        self.pieces = {k: v for part in parts for k, v in json.loads(part).items()}

    def column(self, source, name="value"):
        return self.pieces[f"data {source} {name}"]

    def says(self, slot="verdict"):
        """The names of the sentences that were chosen."""
        return set(re.findall(r'data-says="([^"]+)"', self.pieces[f"html {slot}"]))

    def text(self, slot):
        return html.unescape(re.sub(r"<[^>]*>", "", self.pieces[f"html {slot}"])).strip()


def command(*arguments):
    """Run `ffn-widget` as a user does."""
    program = Path(sys.executable).with_name("ffn-widget")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
