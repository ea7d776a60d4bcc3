"""Python in the browser: the runtime's size, its start, and a later edit."""

import gzip
import io
import tarfile
import tempfile
from pathlib import Path
from statistics import median

from ffn_widget.export.runtime import download
from tests.benchmarks.clicks import COLLAPSE, PAINT
from tests.benchmarks.report import BASELINE, report
from tests.driver import Learner
from tests.helpers import command
from tests.servers import chromium, panel_serve, static_site

STARTS = 3
# Pyodide as it is published, in a worker, with NumPy's wheel.
BARE = """(wheel) => new Promise((resolve) => {
    const start = performance.now(), here = new URL("package/", location.href);
    const code = `import { loadPyodide } from "${here}pyodide.mjs";
        const python = await loadPyodide({ packages: ["${here}${wheel}"] });
        python.runPython("import numpy");
        postMessage(0);`;
    const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })), { type: "module" });
    worker.onmessage = () => resolve(performance.now() - start);
})"""  # noqa: E501
# The field gets its focus, its text and Enter all at once, so nothing is loaded ahead.
FIRST_ANSWER = """(field) => new Promise((resolve) => {
    const start = performance.now(), caption = document.querySelector("[data-slot=input]");
    new MutationObserver(() => caption.textContent.includes("Mine")
        && requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))),
    ).observe(caption, { childList: true });
    field.focus();
    field.value = "Mine own words";
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
})"""


def main():
    with tempfile.TemporaryDirectory() as name, static_site(name) as site, chromium() as browser:
        folder = Path(name)
        command("export", folder / "ffn.html", "--view", "collapse", "--python").check_returncode()
        size = len(gzip.compress(next(folder.glob("*.js")).read_bytes())) / 1e6
        report("runtime gzipped, against the limit", size, 9, "MB", 1)
        with tarfile.open(fileobj=io.BytesIO(download.fetch(download.PYODIDE))) as archive:
            archive.extractall(folder, filter="data")
        (folder / "package" / download.NUMPY.file).write_bytes(download.fetch(download.NUMPY))

        def fresh_page(url):
            for context in browser.contexts:
                context.close()
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(url)
            return page

        bare, ours = [], []
        for _ in range(STARTS):
            bare.append(fresh_page(site).evaluate(BARE, download.NUMPY.file))
            learner = Learner(fresh_page(f"{site}/ffn.html"))
            ours.append(learner.role("textbox", "Sentence").evaluate(FIRST_ANSWER))
        report("first answer, against bare Pyodide", median(ours), median(bare), "ms", 1.3)

        edits = []
        for n in range(23):  # Each sentence is new, so no answer is a remembered one.
            learner.role("textbox", "Sentence").evaluate(
                "(f, text) => f.value = text", f"w{n} a b c"
            )
            edits.append(learner.role("button", "Apply sentence").evaluate(PAINT))
        with panel_serve(BASELINE) as naive:
            page = fresh_page(naive.url.replace("/app", "/naive_app"))
            page.wait_for_selector("canvas")
            page.wait_for_timeout(1000)
            buttons = [page.get_by_role("button", name=name, exact=True) for name in COLLAPSE]
            clicks = [buttons[n % len(buttons)].evaluate(PAINT) for n in range(23)]
        report("a later edit, to paint", median(edits[3:]), median(clicks[3:]), "ms", 1 / 3)
