"""The lab from top to bottom, and what it tells a student. tests/deploy runs it in JupyterLab."""

import re

import numpy as np
import pytest

from tests.lab import sources


def run(cells):
    names = {}
    for source in cells:
        exec(source, names)
    return names


def test_as_it_is_handed_out_it_runs_and_nothing_is_right_yet(capsys):
    run(sources(solved=False))
    said = capsys.readouterr().out
    assert len(re.findall(r"Not yet\. .* is missing", said)) == 4
    assert not re.search("Right|^loss|equal one", said, re.MULTILINE)


def test_its_solutions_are_right_and_the_students_network_is_in_the_widget(capsys):
    names = run(sources(solved=True))
    said = capsys.readouterr().out
    assert said.count("Right.") == 4 and "Two layers equal one: True" in said
    assert names["mine"].output.tolist() == [3, 2]
    trained, straight = map(float, re.findall(r"loss (\d\.\d+)", said))
    # No line does better for |z| than its mean, which leaves the variance, 1 − 2/π.
    assert trained < 0.01 and straight == pytest.approx(1 - 2 / np.pi, abs=0.05)


@pytest.mark.parametrize(
    ("check", "told"),
    [
        ("ffn(lambda x, a, b, c, d: (x @ a + b) @ c + d)", "activation is left out"),
        ("ffn(lambda x, a, b, c, d: np.maximum(x @ a, 0) @ c + d)", "b1 is left out"),
        ("ffn(lambda x, a, b, c, d: np.maximum(x @ a + b, 0) @ c)", "b2 is left out"),
        ("ffn(lambda x, a, b, c, d: np.maximum(x @ a + b, 0) @ c.T + d)", "other numbers"),
        ("ffn(lambda x, a, b, c, d: a @ x)", "raised ValueError"),
        ("ffn(lambda x, a, b, c, d: b)", "shape (4,), but it should have (3, 4)"),
        ("merge(lambda a, b, c, d: (c @ a, b @ c + d))", "wrong order"),
        ("merge(lambda a, b, c, d: (a * c, b @ c + d))", "Use @"),
        ("merge(lambda a, b, c, d: (a @ c, b + d))", "through the second layer"),
        ("absolute(np.eye(2), np.eye(2))", "Negative inputs give 0"),
        ("absolute([[1, -1], [0, 0]], [[1, 0]])", "w2 has shape"),
        ("step(lambda w, g, r: w + r * g)", "uphill"),
        ("step(lambda w, g, r: w - 0.1 * g)", "other numbers"),
    ],
)
def test_a_mistake_is_named(check, told, capsys):
    run([sources(solved=False)[0], f"check_{check}"])
    said = capsys.readouterr().out
    assert said.startswith("Not yet.") and told in said
