"""Widgets in real JupyterLab, and in a notebook that is shown without a kernel."""

import os
import re
import subprocess
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from tests.driver import READY
from tests.helpers import ROOT, command
from tests.servers import BIN, free_port, running

PATIENCE = 180_000
LIVE = f"{READY}:not(.frozen)"
DOCS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def notebook(tmp_path):
    """The lab's code with its solutions, with no CDN, and then these cells."""

    def write(*more):
        command("lab", tmp_path / "example.ipynb", "--solutions")
        nbformat.validate(example := nbformat.read(tmp_path / "example.ipynb", 4))
        code = [cell.source for cell in example.cells if cell.cell_type == "code"]
        cells = ["import panel; panel.extension(inline=True)", *code, *more]
        example.cells = list(map(nbformat.v4.new_code_cell, cells))
        nbformat.write(example, tmp_path / "example.ipynb")
        return tmp_path / "example.ipynb"

    return write


@contextmanager
def jupyterlab(page, file):
    port = free_port()
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        *("--IdentityProvider.token=test", "--LabApp.news_url=None", "--expose-app-in-browser"),
    ]
    home = {f"JUPYTER_{kind}_DIR": str(file.parent / kind) for kind in ("CONFIG", "DATA")}
    with running([BIN / "jupyter-lab", *flags], port, cwd=file.parent, env=ENVIRONMENT | home):
        page.goto(f"http://localhost:{port}/lab/tree/{file.name}?token=test")
        page.get_by_text("| Idle").wait_for(timeout=PATIENCE)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        yield


def test_the_lab_a_slider_and_gpt2_in_jupyterlab(new_page, notebook, tmp_path):
    gpt2 = "from ffn_widget import load_model\n" + DOCS[1].rpartition("\n\n")[2]
    page = new_page(height=9000, strict=False)
    with jupyterlab(page, notebook(DOCS[0].replace(".servable()", ""), gpt2)):
        expect(page.locator(LIVE)).to_have_count(3, timeout=PATIENCE)
        trained, driven, real = page.locator(".lesson").all()
        expect(page.get_by_text(re.compile(r"^Right\. "))).to_have_count(6)
        expect(page.get_by_role("img", name=re.compile("^A plot of"))).to_have_count(6)
        expect(page.get_by_text(re.compile(r"step 1000: loss 0\.00"))).to_be_visible()
        trained.get_by_role("radio", name="none").check()
        expect(trained.locator(".verdict")).to_contain_text("Same output", timeout=30_000)

        page.locator(".noUi-handle").press("ArrowRight")
        expect(driven.get_by_text("24 hidden units", exact=True)).to_be_visible(timeout=30_000)
        pane = page.locator("pre", has_text=re.compile(r"^\[")).last
        before = pane.inner_text()
        driven.get_by_role("radio", name="ReLU").check()
        expect(pane).not_to_have_text(before, timeout=30_000)
        expect(trained.get_by_role("radio", name="none")).to_be_checked()

        expect(real.locator(".verdict")).to_contain_text("Different outputs")
        real.get_by_role("radio", name="none").check()
        same = re.compile(r"Same output.*590,592 parameters do the work of 4,722,432", re.DOTALL)
        expect(real.locator(".verdict")).to_contain_text(same, timeout=30_000)
        page.screenshot(path=tmp_path / "notebook.png")


def test_without_a_kernel_a_widget_says_so_and_panel_is_there_once(new_page, notebook):
    file = notebook("widget('gating')")
    convert = [BIN / "jupyter", "nbconvert", "--execute", "--to", "html", file]
    subprocess.run(convert, env=ENVIRONMENT, check=True)
    assert file.with_suffix(".html").read_text("utf-8").count("BEGIN bokeh.min.js") == 1
    page = new_page(strict=False)
    page.goto(file.with_suffix(".html").as_uri())
    notices = page.get_by_text("No Python kernel is answering").filter(visible=True)
    expect(notices).to_have_count(2, timeout=PATIENCE)
    expect(page.get_by_role("radio", name="GeGLU")).to_be_disabled()
    expect(page.locator(".gating canvas").first).to_be_visible()
