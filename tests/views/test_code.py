from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.helpers import LESSON, MARKUP, Shown
from tests.models.visitor import Visitor

STATES = [
    {"network": network, "layers": layers, "activation": activation, "expansion": expansion}
    for (network, layers), activation, expansion in product(
        [("plain", 2), ("plain", 1), ("gated", 2)],
        ["none", "relu", "gelu", "gelu_tanh", "silu"],
        [1, 4],
    )
]


def program(shown):
    return shown.text("listing") + "\n" + shown.text("run")


def run_listing(**state):
    """The names that the listing defines, and the output on screen."""
    shown, names = Shown("code", **state), {}
    assert not shown.errors
    exec(program(shown), names)
    return names, np.array(shown.text("output").strip("[]").split(","), float)


@pytest.mark.parametrize("state", STATES, ids=str)
def test_the_numpy_listing_gives_the_output_on_screen(state, capsys):
    run_listing(framework="numpy", seed=7, **state)
    assert capsys.readouterr().out.strip() == Shown("code", seed=7, **state).text("output")
    names, on_screen = run_listing(framework="numpy", weights="these", token=2, **state)
    assert_allclose(names["expected"], on_screen, atol=1e-6)
    assert "The output is the one on screen." in capsys.readouterr().out


def test_the_self_check_can_fail():
    code = program(Shown("code", framework="numpy", weights="these", activation="gelu"))
    with pytest.raises(AssertionError):
        exec(code.replace("\nx = ", "\nx = 1.01 * "), {})


def test_a_sentence_never_reaches_the_code():
    assert "hacked" not in program(Shown("code", sentence=MARKUP, weights="these"))


def test_after_the_collapse_choosing_an_activation_changes_what_the_program_prints():
    merged = Visitor("code", LESSON, activation="none", layers=1)
    printed = merged.text("output")
    assert merged.change(activation="relu").text("output") != printed
    assert merged.values["layers"] == "2"
