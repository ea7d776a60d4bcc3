"""The plain trainer, and the tuned one that Memory uses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget.core import memory
from ffn_widget.core.block import softmax
from ffn_widget.core.training import Adam, train
from ffn_widget.views.memory.fast_training import memorise, network


def test_adam_moves_every_weight_alike_while_its_gradients_agree():
    adam = Adam()
    for _ in range(3):
        assert_allclose(adam.direction(np.array([1e-3, -50.0, 0.0])), [1, -1, 0], atol=1e-4)


@pytest.mark.parametrize("activation", ["none", "relu", "gelu", "gelu_tanh"])
def test_the_tuned_trainer_takes_the_plain_ones_steps(activation):
    keys, answers = memory.key_rows(0, 40), np.arange(40) % 7
    start, rates = memory.untrained(0, 16, activation), memory.learning_rates(30)

    def cross_entropy_gradient(output):
        return (softmax(output) - np.eye(8)[answers]) / len(keys)

    *_, (_, plain) = train(start, keys, cross_entropy_gradient, rates)
    tuned = network(memorise(start, keys, answers, rates), activation)
    assert_allclose(tuned(keys), plain.output, atol=2e-3)
    assert np.abs(plain.output - start(keys)).max() > 1
