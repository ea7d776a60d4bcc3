import re

import numpy as np
import pytest

from ffn_widget.views import VIEWS
from tests.figures import travel
from tests.servers import widget_serve

# All that the page can say, hidden or not, but for what deliberately keeps row vectors.
SAID = """root => {
    const copy = root.cloneNode(true);
    const unused = `[data-only=${root.dataset.notation === "columns" ? "rows" : "columns"}]`;
    const others = `pre, code, .notation, .notation-switch, ${unused}, .view[hidden]`;
    for (const each of copy.querySelectorAll(others)) each.remove();
    const labels = [...copy.querySelectorAll("[aria-label]")].map(each => each.ariaLabel);
    for (const each of copy.querySelectorAll("math, p, li, td, th, label")) each.append(" | ");
    const drawn = [...Bokeh.documents[0].all_models].flatMap(m => [m.axis_label, m.data?.name]);
    return [copy.textContent, ...labels, ...drawn.flat()].join(" | ").replace(/\\s+/g, " ");
}"""
# A vector, a bracket or the first matrix, with a matrix on its right.
ROW_FORM = (
    r"(?:(?<![A-Za-z])[xyzh]|b[12₁₂]|\))\(?W|W[1₁]W[2₂]|column of W[1₁]|(?:row|vector) of W[2₂]"
)
QUESTIONS = range(1, 9)
STATES = {
    "collapse": ["layers=1&marked=3", "layers=2&activation=none"],
    "hand": ["preset=xor&backward=1", "layers=1"],
    "gating": ["gate=none"],
    "quiz": ["&".join(f"q{n}={answer}" for n in QUESTIONS) for answer in "abc"],
}


def said(learner):
    return learner.frame.locator(".lesson").evaluate(SAID)


def equations(learner, within=".equation"):
    columns = learner.frame.locator(".lesson").get_attribute("data-notation") == "columns"
    unused = f"[data-only={'rows' if columns else 'columns'}]"
    shown = f".view:not([hidden]) {within} math:not({unused}, {unused} *)"
    return learner.frame.locator(shown).all_text_contents()


def open_numbers(learner):
    learner.frame.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    learner.frame.wait_for_function("() => new Promise(go => setTimeout(go, 0, true))")


def switch(learner):
    learner.frame.locator(".toolbar [data-action=notation]").press("Enter")


def test_no_view_keeps_a_product_in_row_form(visit, live):
    learner = visit(live)
    assert len(re.findall(ROW_FORM, said(learner))) >= 4  # The search can find them.
    for view in VIEWS:
        for state in ["", *STATES.get(view, [])]:
            travel(learner, f"?view={view}&notation=columns&{state}")
            open_numbers(learner)
            assert re.findall(f".{{0,30}}(?:{ROW_FORM})", said(learner)) == [], (view, state)


def test_the_equations_are_the_textbooks(visit, url):
    learner = visit(f"{url}?notation=columns&marked=3")
    assert equations(learner) == ["y=W2GELU(W1x+b1)+b2"]
    assert "row of W1, and writes to the output through its column of W2" in said(learner).replace(
        " | ", ""
    )
    assert re.search(
        "32 × 8, drawn here on its side, and .* 8 × 32\\.", learner.slot("weights"), re.S
    )
    learner.choose("none")
    assert equations(learner) == ["y=W2(W1x+b1)+b2", "=(W2W1)x+(W2b1+b2)"]
    learner.go("gating")
    assert equations(learner) == ["y=W2(SiLU(Wgatex)⊙Wupx)"]
    learner.go("tokens")
    assert equations(learner, ".notation") == ["y=φ(xW1+b1)W2+b2", "y=W2φ(W1x+b1)+b2"]
    learner.go("parameters")
    assert "4d×d" in equations(learner, ".prose")


def test_the_tables_multiply_as_the_equation_says(visit, live):
    learner = visit(f"{live}?notation=columns&activation=none&expansion=2")
    open_numbers(learner)

    def table(name):
        rows = learner.role("table", name).locator("tbody tr").all_inner_texts()
        return np.array([row.replace("−", "-").split()[1:] for row in rows], dtype=float)

    w1, w2, merged = table("W₁"), table("W₂"), table("W₂W₁")
    assert w1.shape == (16, 8)
    assert w2 @ w1 == pytest.approx(merged, abs=1e-3)
    bias = table("b₂, and the merged bias")[:, 1]
    assert merged @ learner.column("input") + bias == pytest.approx(
        learner.column("output"), abs=1e-3
    )
    drawn = learner.frame.evaluate(
        "Array.from(Bokeh.documents[0].get_model_by_name('merged').data.image[0])"
    )
    assert np.reshape(drawn, (8, 8))[::-1] == pytest.approx(merged)
    assert list(learner.column("weight_names", "name")[:3]) == ["W₁ᵀ", "W₂", "W₂W₁"]


def test_the_switch_turns_the_page_and_turns_it_back(visit, live):
    learner = visit(f"{live}?view=hand&w1=1,2;3,4&b1=0,0&w2=1,0;0,1")
    cell, before = learner.role("textbox", "W₁ row 1, column 2"), said(learner)
    switch(learner)
    assert cell.input_value() == "3" and cell.get_attribute("data-unit") == "1"
    assert "z=W1x+b1" in equations(learner, ".working")
    learner.frame.wait_for_url(re.compile("w1=1,2;3,4.*notation=columns"))
    switch(learner)
    assert cell.input_value() == "2" and said(learner) == before


def test_what_people_wrote_stays_as_written(visit, tmp_path):
    quiz = tmp_path / "quiz.toml"
    answer = '[[question.answer]]\ntext = "{}"\nwhy = "A row."\n'
    quiz.write_text(
        f'[[question]]\nask = "Which?"\n{answer.format("W₁W₂")}{answer.format("W₂W₁")}right = true',
        encoding="utf-8",
    )
    with widget_serve("--quiz", quiz) as server:
        learner = visit(f"{server.url}?notation=columns&sentence=row+xW₁")
        assert learner.slot("input").split() == ["Input", "for", "“row”"]
        learner.choose("xW₁")
        learner.go("quiz")
        learner.choose("W₁W₂")
        assert learner.slot("q1").endswith("A row.")
