import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from ffn_widget.teaching.homework import files
from ffn_widget.teaching.homework.assignment import Assignment
from ffn_widget.views.quiz.questions import Answer, Question
from tests.helpers import MARKUP

QUIZ = [Question(MARKUP, (Answer(MARKUP, MARKUP, True, None), Answer("No", "No.", False, None)))]


def documents(work):
    return [data.decode() for data in files(Path("week.html"), work).values()]


@pytest.mark.parametrize(("paper", "columns"), [("A4", False), ("Letter", False), ("Letter", True)])
def test_a_sheet_is_one_page_and_so_is_its_working(new_page, paper, columns):
    page = new_page()
    for html, pages in zip(documents(Assignment(5, 0, columns=columns)), [5, 1 + 5], strict=True):
        page.set_content(html)
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == pages


def test_sheets_and_key_are_accessible_and_show_a_teachers_text_as_text(new_page):
    page = new_page()
    for html in documents(Assignment(1, 0, "https://example.edu/app", QUIZ)):
        page.set_content(html)
        assert page.get_by_role("heading", name=f"7. {MARKUP}").count() == 1
        assert Axe().run(page).response["violations"] == []


def test_a_screen_reader_gets_each_matrix_as_a_named_table(new_page):
    page, work = new_page(), Assignment(1, 0)
    page.set_content(documents(work)[0])
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in tree if node["role"]["value"] == "table"]
    assert len(names) == page.locator("table").count()
    assert set(names) == {"x", "W₁", "b₁", "W₂", "b₂", "t"}
