"""The recipes of docs/embedding.md, taken from that page and run."""

import json
import shlex
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.driver import Learner, framed
from tests.elements import Element, recipe
from tests.servers import BIN, free_port, running, static_site, widget_serve

ELEMENT = recipe("html", "figure=").splitlines()[-1]
CHAPTER = [
    ELEMENT,
    '<ffn-widget view="collapse" figure="weights"></ffn-widget>',
    '<ffn-widget view="collapse" figure="grid" activation="relu"></ffn-widget>',
    '<ffn-widget view="activations" figure="curves"></ffn-widget>',
    '<ffn-widget view="tokens" figure="nudge"></ffn-widget>',
]
PARAGRAPH = "The feed-forward network works on each row by itself. " * 6


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    _, *line = shlex.split(recipe("sh", "export"))
    views = [f"--view={name}" for name in ("collapse", "activations", "tokens")]
    folder = tmp_path_factory.mktemp("exported")
    subprocess.run([BIN / "ffn-widget", *line, *views], cwd=folder, check=True)
    return folder / "ffn"


@pytest.fixture
def built(exported, new_page, tmp_path):
    """Builds a site from its files and the export, and gives what opens one of its pages."""
    with static_site(tmp_path) as site:

        def build(files, export_to, *program):
            shutil.copytree(exported, tmp_path / export_to)
            for name, text in files.items():
                (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
                (tmp_path / name).write_text(text)
            subprocess.run(program or ["true"], cwd=tmp_path, check=True)
            return open_page

        def open_page(address, **screen):
            page = new_page(strict=False, **screen)  # The host's theme may ask for fonts.
            page.goto(f"{site}/{address}")
            return page

        yield build


def test_plain_html(built):
    html = recipe("html", "figure=") + recipe("html", "setAttribute") + recipe("html", "iframe")
    figure = Element(page := built({"index.html": html}, "ffn")("index.html"))
    figure.see_the_collapse()
    expect(page.locator("#chosen")).to_have_text("gelu")
    page.click("#bend")
    expect(figure.host.get_by_role("radio", name="ReLU")).to_be_checked()
    framed(page).see_the_collapse()


def test_a_quarto_chapter_reads_as_one_page_on_both_screens_in_both_themes(built):
    text = "---\ntitle: The FFN\n---\n\n" + "".join(f"{PARAGRAPH}\n\n{e}\n\n" for e in CHAPTER)
    files = {"_quarto.yml": recipe("yaml", "project"), "index.qmd": "Home", "week/3.qmd": text}
    open_page = built(files, "ffn", "quarto", "render")
    for width, height in ((375, 667), (1280, 720)):
        page = open_page("_site/week/3.html", width=width, height=height)
        figures = [Element(page, number) for number in range(5)]
        column = page.locator("main p").first.bounding_box()["width"]
        font = page.evaluate("getComputedStyle(document.querySelector('main p')).fontFamily")
        for theme in ("light", "dark"):
            for figure in figures:
                expect(figure.host.locator(".lesson")).to_have_attribute("data-theme", theme)
                assert figure.host.bounding_box()["width"] == column
                assert figure.host.locator("[data-notice]").is_hidden()
            assert page.evaluate("document.documentElement.scrollWidth") == width
            if theme == "light":
                assert figures[0].style("fontFamily") == font
                page.locator(".quarto-color-scheme-toggle").click()
        figures[0].see_the_collapse()


@pytest.mark.parametrize("option", ["", "embed-resources: true\n"])
def test_quarto_slides_hold_an_element_and_a_frame_and_turn_after_a_click_in_each(built, option):
    deck = recipe("qmd").replace("\nresources:", f"\n{option}resources:") + "\n## The end\n\n"
    deck += recipe("html", "iframe").replace("<iframe", '<iframe data-external="1"')
    files = {"_quarto.yml": "project:\n  output-dir: site\n", "deck.qmd": deck}
    page = built(files, "ffn", "quarto", "render")("site/deck.html", width=1920, height=1080)
    (figure := Element(page)).see_the_collapse()
    for plot in figure.host.locator("[data-plot]:visible").all():
        canvas = plot.locator("canvas").first.bounding_box()
        assert canvas == pytest.approx(plot.bounding_box(), abs=2)
    page.keyboard.press("ArrowLeft")
    expect(figure.host.get_by_role("radio", name="2 layers")).to_be_checked()
    page.keyboard.press("PageDown")
    expect(page.locator("section.present > h2")).to_have_text("The end")
    framed(page).see_the_collapse()
    page.keyboard.press("PageUp")
    expect(page.locator("section.present > h2")).to_have_text("Two layers, or one?")


def test_sphinx(built):
    files = {
        "conf.py": recipe("python"),
        "index.rst": "Course\n======\n\n.. toctree::\n\n   week/3\n",
        "week/3.rst": "Week 3\n======\n\n" + recipe("rst"),
    }
    open_page = built(files, "_static/ffn", BIN / "sphinx-build", "-W", ".", "site")
    Element(open_page("site/week/3.html")).see_the_collapse()


def test_mkdocs_with_a_switch_for_its_theme(built):
    palette = [
        {"scheme": s, "toggle": {"icon": "material/sun-clock", "name": s}}
        for s in ("default", "slate")
    ]
    theme = json.dumps({"name": "material", "font": False, "palette": palette})
    files = {
        "mkdocs.yml": f"site_name: Course\ntheme: {theme}\n{recipe('yaml', 'extra_javascript')}",
        "docs/week/3.md": f"# Week 3\n\n{ELEMENT}\n",
    }
    open_page = built(files, "docs/ffn", BIN / "mkdocs", "build", "--strict")
    (figure := Element(page := open_page("site/week/3/"))).see_the_collapse()
    expect(page.locator(".lesson")).to_have_attribute("data-theme", "light")
    page.locator("[data-md-component=palette] label:visible").click()
    expect(figure.host.locator(".lesson")).to_have_attribute("data-theme", "dark")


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
