"""The recipes of docs/embedding.md, taken from that page and run."""

import json
import os
import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

from tests.driver import READY, framed
from tests.helpers import ROOT, command
from tests.servers import BIN, free_port, running, static_site, widget_serve


def recipe(language, containing=""):
    page = (ROOT / "docs/embedding.md").read_text(encoding="utf-8")
    return next(
        b for b in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL) if containing in b
    )


@pytest.fixture
def see_it_in(new_page, tmp_path):
    """Exports into a folder, builds the site, and sees the collapse in one of its pages."""

    def see(export_to, build, address):
        assert command("export", tmp_path / export_to, "--view", "collapse").returncode == 0
        subprocess.run(build, cwd=tmp_path, check=True)
        with static_site(tmp_path) as site:
            page = new_page(strict=False)  # The host's theme may ask for fonts.
            page.goto(f"{site}/{address}")
            framed(page).see_the_collapse()

    return see


def test_plain_html(see_it_in, tmp_path):
    (tmp_path / "index.html").write_text(recipe("html"))
    see_it_in("ffn.html", ["true"], "index.html")


@pytest.mark.parametrize(("kind", "slide"), [("html", ""), ("revealjs", "#/1")])
def test_quarto(see_it_in, tmp_path, kind, slide):
    (tmp_path / "_quarto.yml").write_text("project:\n  output-dir: site\n")
    (tmp_path / "page.qmd").write_text(recipe("qmd").replace("format: html", f"format: {kind}"))
    see_it_in("ffn.html", ["quarto", "render"], f"site/page.html{slide}")


def test_sphinx(see_it_in, tmp_path):
    (tmp_path / "_static").mkdir()
    (tmp_path / "conf.py").write_text('html_static_path = ["_static"]')
    (tmp_path / "index.rst").write_text("Course\n======\n\n" + recipe("rst"))
    see_it_in("_static/ffn.html", [BIN / "sphinx-build", "-W", ".", "site"], "site/index.html")


def test_two_processes_behind_nginx(visit, tmp_path):
    inner, outer = free_port(), free_port()
    temporary = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} "
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{outer}; "
        f"{recipe('nginx').replace('5006', str(inner))} }} }}"
    )
    line = recipe("sh", "serve").replace("lessons.example.edu", f"localhost:{outer}")
    with (
        widget_serve(*shlex.split(line)[4:], port=inner),
        running(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"], outer),
    ):
        for _ in range(6):  # A page and its websocket may reach different processes.
            learner = visit(f"http://localhost:{outer}/ffn/app?expansion=2")
            assert len(learner.column("hidden")) == 16
            learner.see_the_collapse()


def test_two_widgets_in_jupyterlab_are_independent(new_page, tmp_path):
    sources = ["import panel; panel.extension(inline=True)", recipe("python"), recipe("python")]
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [empty | {"source": source} for source in sources],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    (tmp_path / "two.ipynb").write_text(json.dumps(notebook))
    port = free_port()
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        *("--IdentityProvider.token=test", "--LabApp.news_url=None", "--expose-app-in-browser"),
    ]
    home = os.environ | {"HOME": str(tmp_path), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    with running([BIN / "jupyter-lab", *flags], port, cwd=tmp_path, env=home):
        page = new_page(height=1800, strict=False)
        page.goto(f"http://localhost:{port}/lab/tree/two.ipynb?token=test")
        page.get_by_text("| Idle").wait_for(timeout=90_000)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(READY)).to_have_count(2, timeout=90_000)
        first, second = page.locator(".lesson").all()
        first.get_by_role("radio", name="ReLU").check()
        expect(first.locator(".verdict")).to_contain_text("Different outputs")
        second.get_by_role("radio", name="1 layer").check()
        expect(second.get_by_text("No hidden layer")).to_be_visible()
        expect(second.locator(".verdict")).to_contain_text("Same output")
        expect(first.get_by_role("radio", name="2 layers")).to_be_checked()
        page.screenshot(path=tmp_path / "notebook.png")
