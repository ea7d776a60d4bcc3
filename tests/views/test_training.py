from functools import partial

import numpy as np
import pytest

from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.core.training import Trial, _start, train
from ffn_widget.jobs import work
from ffn_widget.views.training.runs import NETWORKS, STEPS, TASKS, runs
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
@pytest.mark.parametrize("kind", NETWORKS)
def test_a_step_goes_down_the_gradient_of_the_lessons_own_networks(kind, task):
    examples, trial = TASKS[task], Trial(3, 0.1, 0)
    w = {n: a[:, 0] for n, a in _start(kind, examples.x.shape[1], 4, [trial]).items()}
    if kind == "swiglu":
        x, make = np.column_stack([examples.x, np.ones(len(examples.x))]), GatedFeedForward
        w = {"w_gate": w["w1"], "w_up": w["w_up"], "w2": w["w2"].T}
    else:
        x, make = examples.x, partial(FeedForward, activation=kind)
        w = {"w1": w["w1"][:-1], "b1": w["w1"][-1], "w2": w["w2"].T, "b2": w["b2"][0]}
    gradients = make(**w).gradients(x, 2 * (make(**w)(x) - examples.y) / len(x))
    stepped = make(**{name: weight - 0.1 * gradients[name] for name, weight in w.items()})
    loss = train(kind, examples, 4, "sgd", [trial], [0, 1]).loss[1, 0]
    assert loss == pytest.approx(np.mean((stepped(x) - examples.y) ** 2), rel=1e-12)


def test_once_a_run_is_trained_no_step_trains_again():
    runs(600, "xor", 4, "sgd", 0.1, 0)
    with work.on_event_loop():
        for step in STEPS[::3]:
            check(Shown("training", seed=600, task="xor", width=4, optimiser="sgd", step=step))
