"""The code view's listings, run by PyTorch."""

import pytest
import torch
from llms_from_scratch.ch04 import FeedForward as BooksFeedForward
from numpy.testing import assert_allclose

from tests.views.test_code import STATES, run_listing


@pytest.mark.parametrize("state", STATES, ids=str)
def test_pytorch_gives_the_output_on_screen(state):
    names, on_screen = run_listing(seed=7, **state)
    assert_allclose(names["y"].detach(), on_screen, atol=1e-6)
    names, on_screen = run_listing(weights="these", token=1, **state)
    assert_allclose(names["model"](names["x"]).detach(), on_screen, atol=1e-6)


@pytest.mark.parametrize(("activation", "at_one"), [("gelu", 0.841345), ("gelu_tanh", 0.841192)])
def test_the_two_gelus_are_told_apart(activation, at_one):
    names, _ = run_listing(activation=activation)
    assert names["model"].layers[1](torch.ones(1)).item() == pytest.approx(at_one, abs=1e-6)


def test_the_state_loads_into_raschkas_class():
    names, on_screen = run_listing(activation="gelu_tanh", weights="these")
    books = BooksFeedForward({"emb_dim": 8}).double()
    books.load_state_dict(names["model"].state_dict())
    assert_allclose(books(names["x"]).detach(), on_screen, atol=1e-6)
