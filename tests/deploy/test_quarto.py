"""Notes as Quarto itself shows them, on a page and on slides, against the lesson made of them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import read_tour
from tests.servers import static_site

NOTES = Path(__file__).with_name("notes")
# A reader can open a tab or a callout, and move on to a fragment or a slide.
UNFOLDED = """@layer {
    .panel-tabset div[id], .collapse, .slides section { display: block !important }
    .fragment { visibility: visible !important }
}"""


def words(text):
    return set(re.findall(r"W\d+", text))


@pytest.mark.parametrize("name", ["conditions", "prose", "cells"])
def test_a_lesson_hides_what_quarto_hides_and_lists_what_else_it_lacks(name, new_page, tmp_path):
    file = shutil.copytree(NOTES, tmp_path / "notes") / f"{name}.qmd"
    subprocess.run(["quarto", "render", file.name], cwd=file.parent, check=True)
    seen, page = [], new_page(strict=False)  # Quarto's pages may ask for fonts.
    with static_site(file.parent) as site:
        for address, content in (
            (f"{name}.html", "main"),
            ("slides.html", ".reveal.ready .slides"),
        ):
            page.goto(f"{site}/{address}")
            page.add_style_tag(content=UNFOLDED)
            seen.append(words(page.locator(content).inner_text()))
    on_the_page, on_slides = seen

    lesson = Lesson(tour=read_tour(file))
    ours = words(lesson.body(live=False, tour=lesson.tour))
    assert ours and ours <= on_the_page & on_slides < words(file.read_text())

    # A warning names the first line of what is left out, and covers it up to what is shown next.
    warned, is_listed = {line for line, _ in lesson.tour.report.warnings}, False
    for number, line in enumerate(file.read_text().split("\n"), start=1):
        is_listed = number in warned or is_listed
        assert is_listed or not words(line) & (on_the_page | on_slides) - ours, line
        if words(line) & ours and not line.startswith("title:"):
            is_listed = False
