import numpy as np
import pytest

from ffn_widget.jobs.slow import without_waiting
from ffn_widget.views.training.runs import NETWORKS, STEPS, TASKS, runs, train_each_kind
from tests.claims.training import check
from tests.helpers import LESSON, Shown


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


def test_relu_wins_with_gradient_descent_as_the_quiz_says():
    histories = runs(0, "curve", 16, "sgd", 0.1, 0)
    assert np.median(histories["relu"].loss[-1]) < np.median(histories["gelu"].loss[-1])


def test_a_low_bias_kills_relu_while_gelu_learns():
    shown = Shown("training", bias=-2)
    assert "16/16 dead" in shown.text("relu-result")
    assert shown.column("losses", "gelu")[-1] < shown.column("losses", "relu")[-1] - 0.5


@pytest.mark.parametrize(
    "state",
    [
        {"task": "xor", "step": 30},
        {"optimiser": "sgd", "rate": 1, "step": 150},
        {"step": 100},
        {"optimiser": "sgd", "step": 100},
        {"optimiser": "sgd", "seed": 77},
    ],
    ids=str,
)
def test_the_verdict_agrees_with_the_panels(state):
    check(Shown("training", **state))


@pytest.mark.parametrize("spelling", ["sgd", "SGD", "Gradient descent"])
def test_gradient_descent_keeps_its_name_in_links(spelling):
    shown = Shown("training", optimiser=spelling)
    assert shown.values["optimiser"] == "sgd" and not shown.errors


def test_the_toy_blocks_seed_is_not_the_trainings():
    settings = LESSON.view("training").settings
    assert settings.resolve({}, {"shared.seed": "7"}).state["seed"] == 0
    assert settings.resolve({}, {"seed": "7"}).state["seed"] == 7


@pytest.mark.parametrize("task", TASKS)
def test_a_run_is_the_same_alone_and_beside_others(task):
    state = (51, task, 4, "adam")  # At a rate of 1, one rounding would change everything.
    [alone] = train_each_kind(*state, ((1.0, 0),))
    exported = train_each_kind(*state, ((0.1, -2), (1.0, 0)))[1]
    for kind in NETWORKS:
        assert np.array_equal(exported[kind].loss, alone[kind].loss)
        assert np.array_equal(exported[kind].fit, alone[kind].fit)


def test_once_a_run_is_trained_no_step_trains_again():
    runs(600, "xor", 4, "sgd", 0.1, 0)
    with without_waiting({}):
        for step in STEPS[::3]:
            check(Shown("training", seed=600, task="xor", width=4, optimiser="sgd", step=step))
