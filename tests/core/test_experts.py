import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget import FeedForward
from ffn_widget.core.experts import Mixture, toy_mixture
from ffn_widget.core.toy import ToyBlock, draw

BLOCK, X = ToyBlock.seeded(0), draw(0, "rows", 20, 8)


def times(factor):
    return FeedForward([[factor]], [0], [[1]], [0], "none")


def test_a_mixture_worked_by_hand():
    """Scores ln 3, 0 and −9 give the weights 3/4 and 1/4. The opposite row chooses otherwise."""
    mixture = Mixture(np.array([[math.log(3), 0, -9]]), [times(4), times(8), times(100)], top=2)
    trace = mixture.trace([[1.0], [-1.0]])
    assert trace.chosen.tolist() == [[True, True, False], [False, True, True]]
    assert_allclose(trace.weighted[0], [[3], [2], [0]])
    assert_allclose(mixture([1.0]), [5])


def test_one_expert_is_the_plain_ffn():
    assert_allclose(toy_mixture(BLOCK, 1, 1, 4, "gelu")(X), BLOCK.ffn(4, "gelu")(X))


def test_each_token_goes_through_alone():
    mixture = toy_mixture(BLOCK, 8, 2, 4, "gelu")
    assert_allclose(mixture(X), [mixture(row) for row in X], atol=1e-12)


def test_an_idle_expert_does_not_run():
    mixture = Mixture(np.array([[1.0, 0.0]]), [times(2), times(math.nan)], top=1)
    assert mixture([[3.0]]).tolist() == [[6]]


def test_equal_scores_still_run_only_the_top():
    assert Mixture(np.zeros((1, 3)), [times(1)] * 3, top=2).trace([1.0]).chosen.sum() == 2


def test_more_cannot_run_than_are_held():
    with pytest.raises(ValueError, match="from 1 to 1"):
        Mixture(np.zeros((1, 1)), [times(1)], top=2)
