import numpy as np
import pytest
from playwright.sync_api import expect

from tests.driver import Learner
from tests.helpers import MARKUP

FILLED = """cells => cells.map(cell =>
    +(getComputedStyle(cell).backgroundColor !== "rgba(0, 0, 0, 0)"))"""


def lit(learner):
    """As drawn, which must be what the Bokeh source holds."""
    filled = learner.frame.locator("[data-fact]").evaluate_all(FILLED)
    assert filled == learner.column("recalled").tolist()
    return np.array(filled)


def answer_given(learner):
    return learner.frame.locator(".answers li:has(b:visible)").inner_text().split()[-2:]


@pytest.mark.journey
def test_width_fills_the_table_only_with_an_activation(new_page, url):
    page = new_page()
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{url}?view=memory&activation=none&expansion=1")
    learner = Learner(page)
    narrow, units = lit(learner), learner.role("listbox", "Hidden units").get_by_role("option")
    learner.slide("Expansion factor", 8)
    assert lit(learner).sum() == narrow.sum() < 60
    assert units.count() == 64

    page.locator("[data-fact]").nth(narrow.argmin()).click()
    learner.settle()
    assert answer_given(learner)[1] == "✗"
    learner.click("link", "Give it ReLU.")
    page.get_by_title("Gold").click()
    learner.slide("Expansion factor", 4)
    assert lit(learner).all() and answer_given(learner) == ["6", "✓"]

    unit = units.first
    unit.click()
    learner.settle()
    assert page.locator('[data-state="lost"]').count() == 118 - lit(learner).sum() > 4
    unit.click()
    learner.settle()
    assert lit(learner).all()

    learner.click("link", "Take the activation away")
    assert lit(learner).sum() == 51

    learner.click("link", "512 random facts")
    expect(page.locator('[data-plot="widths_plot"]')).to_be_in_viewport()
    assert lit(learner).sum() == learner.column("widths", "relu")[0] < 512


def test_ones_own_table_is_learned_and_a_fault_in_it_loses_nothing(visit, live):
    learner = visit(f"{live}?view=memory")
    page, table = learner.frame, f"word\tgender\nHund\tder\nKatze\tdie\n{MARKUP}\tdie\n"
    learner.type("Your own table", table)
    assert page.locator("[data-fact]").all_inner_texts() == ["Hund", "Katze", MARKUP]
    assert answer_given(learner) == ["der", "✓"] and not page.evaluate("window.hacked")
    learner.click("link", "Read it as a fact.")
    assert page.locator("[data-fact]").count() == 4

    learner.type("Your own table", f"{table}Hund\tdas")
    expect(page.locator("#memory-facts-error")).to_contain_text("“Hund” has two answers")
    assert page.locator("[data-fact]").count() == 4

    learner.choose("Every width")
    expect(page.locator('[data-slot="widths"] [data-says="enough"]')).to_be_visible(timeout=60_000)
    assert learner.column("widths", "relu").tolist() == [4] * 8
