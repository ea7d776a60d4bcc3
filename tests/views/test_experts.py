import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget.views.experts import frame
from ffn_widget.views.toy import TokenRow
from tests.claims.experts import check, load, running
from tests.helpers import Shown


@pytest.mark.parametrize("activation", ["none", "gelu"])
def test_one_expert_gives_the_collapse_views_output(activation):
    same = {"activation": activation, "token": 2, "seed": 5, "sentence": "a b c"}
    one, plain = Shown("experts", experts=1, **same), Shown("collapse", **same)
    for source in ("input", "output"):
        assert_allclose(one.column(source), plain.column(source), atol=1e-9)
    check(one)


def test_a_further_expert_adds_to_what_is_held_and_hardly_to_what_is_used():
    four, eight = Shown("experts", experts=4), Shown("experts", experts=8)
    assert (four.text("held"), eight.text("held")) == ("2,240", "4,480")
    assert (four.text("used"), eight.text("used")) == ("1,136", "1,168")
    assert eight.column("scores")[:4] == four.column("scores")


@pytest.mark.parametrize(("experts", "top"), [(1, 1), (8, 1), (8, 2), (8, 8)])
def test_without_an_activation_only_one_expert_draws_a_straight_line(experts, top):
    shown = Shown("experts", activation="none", experts=experts, top=top)
    walk = shown.column("walk")
    bend = np.abs(walk - np.linspace(walk[0], walk[-1], len(walk))).max()
    assert bend < 0.011 if experts == 1 else bend > 0.1
    check(shown)


def test_the_load_counts_each_tokens_choices():
    states = [running(Shown("experts", token=token)) for token in range(4)]
    assert len(set(map(tuple, states))) > 1
    assert load(Shown("experts")) == np.sum(states, axis=0).tolist()


def test_more_cannot_run_than_are_held():
    assert "from 1 to 3" in Shown("experts", experts=3, top=4).errors["top"]


def test_the_widgets_rows_are_those_drawn():
    shown, trace = (
        Shown("experts"),
        frame.arrays(TokenRow("Every effort moves you", 0, 0), 8, 2, "gelu"),
    )
    assert_allclose(trace.output, shown.column("output"), atol=1e-9)
    runs = running(shown).tolist()
    assert trace.hidden.reshape(8, 32).any(axis=1).tolist() == runs
    drawn = np.array(shown.column("units"))[runs]
    assert_allclose(drawn, trace.hidden.reshape(8, 32)[runs], atol=0.00501)


def test_a_class_with_their_own_seeds_draws_each_seeds_experts_once(monkeypatch):
    drawn, draw = [], frame.toy_mixture
    monkeypatch.setattr(frame, "toy_mixture", lambda *given: drawn.append(1) or draw(*given))
    seeds = range(70_000, 70_200)
    for activation in ("none", "relu"):
        for seed in seeds:
            frame.outputs(TokenRow("Every effort", seed, 0), 8, 2, activation)
    assert len(drawn) == len(seeds)
