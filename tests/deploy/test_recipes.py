"""The recipes of docs/embedding.md, taken from that page and run."""

import re
import shlex
import subprocess

import pytest

from tests.driver import Learner, framed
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


@pytest.mark.parametrize(
    ("kind", "slide"), [("html", ""), ("revealjs", "#/1"), ("html\nembed-resources: true", "")]
)
def test_quarto(see_it_in, tmp_path, kind, slide):
    (tmp_path / "_quarto.yml").write_text("project:\n  output-dir: site\n")
    (tmp_path / "page.qmd").write_text(recipe("qmd").replace("format: html", f"format: {kind}"))
    see_it_in("ffn.html", ["quarto", "render"], f"site/page.html{slide}")


def test_sphinx(see_it_in, tmp_path):
    (tmp_path / "_static").mkdir()
    (tmp_path / "conf.py").write_text('html_static_path = ["_static"]')
    (tmp_path / "index.rst").write_text("Course\n======\n\n" + recipe("rst"))
    see_it_in("_static/ffn.html", [BIN / "sphinx-build", "-W", ".", "site"], "site/index.html")


def test_two_processes_behind_nginx_with_7_kb_of_cookies(new_page, tmp_path):
    inner, outer = free_port(), free_port()
    site = f"http://localhost:{outer}"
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
            page = new_page()
            page.context.add_cookies(
                [{"name": f"campus{n}", "value": "crumb" * 700, "url": site} for n in (1, 2)]
            )
            assert "crumb" not in page.goto(f"{site}/ffn/app?expansion=2").text()
            learner = Learner(page)
            assert len(learner.column("hidden")) == 16
            learner.see_the_collapse()
