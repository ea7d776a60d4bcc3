"""What a reader of an exported site downloads, and how soon the first of many figures responds."""

import gzip
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import report
from tests.driver import Learner
from tests.elements import Element
from tests.helpers import command
from tests.servers import chromium, static_site

FIGURES = ["output", "weights", "grid", "hidden", "network"] * 2


def chapter(count):
    elements = (f'<ffn-widget figure="{name}"></ffn-widget>' for name in FIGURES[:count])
    return f'<!DOCTYPE html><script src="ffn/ffn-widget.js"></script>{"".join(elements)}'


def main():
    with tempfile.TemporaryDirectory() as name, static_site(name) as url, chromium() as browser:
        folder = Path(name)
        command("export", f"{folder}/ffn/").check_returncode()

        def visit(path, use):
            """The kilobytes and the seconds until `use` is done, with nothing in the cache."""
            page, asked = browser.new_page(), []
            page.on("request", lambda request: asked.append(request.url.removeprefix(f"{url}/")))
            start = time.perf_counter()
            page.goto(f"{url}/{path}")
            use(page)
            seconds = time.perf_counter() - start
            page.close()
            ours = [folder / each for each in asked if each.startswith("ffn/")]
            return sum(len(gzip.compress(file.read_bytes())) for file in ours) / 1000, seconds

        for count in (1, 2, 10):
            (folder / f"{count}.html").write_text(chapter(count))
        one, _ = visit("1.html", Element)
        two, _ = visit("2.html", lambda page: [Element(page, number) for number in (0, 1)])
        report("first Collapse figure, against the limit", one, 500, "KB", 1)
        report("a second figure, against the limit", two - one, 20, "KB", 1)
        report(
            "the whole site opens, against the limit",
            visit("ffn/index.html", Learner)[0],
            550,
            "KB",
            1,
        )
        pairs = [
            [visit(f"{n}.html", lambda page: Element(page).choose("none"))[1] for n in (10, 1)]
            for _ in range(5)
        ]
        report(
            "first response, 10 figures against 1",
            *map(statistics.median, zip(*pairs, strict=True)),
            "s",
            3,
        )
