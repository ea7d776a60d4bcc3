import numpy as np
import pytest

from ffn_widget.views.training.frame import runs
from tests.helpers import Shown


@pytest.mark.parametrize("width", [4, 16, 32])
def test_no_activation_fails_xor_at_any_width_and_gelu_succeeds(width):
    histories = runs(0, "xor", width, "adam", 0.1, 0)
    assert histories["none"].loss.min() >= 1 - 1e-9  # No plane does better than answering 0.
    assert np.median(histories["gelu"].correct[-1]) == 4
    sizes = [history.parameters for history in histories.values()]
    assert max(sizes) - min(sizes) <= 3


def test_a_divergence_is_explained_and_step_0_starts_over():
    state = {"optimiser": "sgd", "rate": 1}
    assert "Lower the learning rate" in Shown("training", **state).text("verdict")
    assert Shown("training", **state, step=0).text("verdict").startswith("Untrained")


def test_relu_wins_with_sgd_as_the_quiz_says():
    histories = runs(0, "curve", 16, "sgd", 0.1, 0)
    assert np.median(histories["relu"].loss[-1]) < np.median(histories["gelu"].loss[-1])


def test_a_low_bias_kills_relu_while_gelu_learns():
    shown = Shown("training", bias=-2)
    assert "16/16 dead" in shown.text("relu-result")
    assert shown.column("losses", "gelu")[-1] < shown.column("losses", "relu")[-1] - 0.5


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
@pytest.mark.parametrize("step", [100, 500])
def test_the_verdict_names_the_lowest_curve(optimiser, step):
    shown = Shown("training", optimiser=optimiser, step=step)
    at = shown.column("losses", "step").index(step)
    best = min(
        ["ReLU", "GELU", "SwiGLU"], key=lambda name: shown.column("losses", name.lower())[at]
    )
    assert step < 500 or shown.column("losses", "relu_text")[-1] in shown.text("relu-result")
    assert best in shown.text("verdict").split(" loss")[0]
