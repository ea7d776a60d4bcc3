"""The memory view's training, repeated with PyTorch's autograd, loss and optimiser."""

import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn

from ffn_widget.core import memory
from ffn_widget.views.memory.fast_training import memorise, network
from ffn_widget.views.memory.networks import Setup, trained
from ffn_widget.views.memory.tables import built_in

LAYERS = {
    "none": nn.Identity(),
    "relu": nn.ReLU(),
    "gelu": nn.GELU(),
    "gelu_tanh": nn.GELU("tanh"),
}
TABLE = built_in("elements")
KEYS = memory.key_rows(0, len(TABLE.keys))


def in_pytorch(activation, width, steps):
    """The outputs after training."""
    start = memory.untrained(0, width, activation)
    model = nn.Sequential(nn.Linear(8, width), LAYERS[activation], nn.Linear(width, 8)).double()
    state = {"0.weight": start.w1.T, "0.bias": start.b1, "2.weight": start.w2.T, "2.bias": start.b2}
    model.load_state_dict({name: torch.tensor(value) for name, value in state.items()})
    adam = torch.optim.Adam(model.parameters(), lr=0.1)
    schedule = torch.optim.lr_scheduler.LambdaLR(adam, lambda n: min(1, 2 - 2 * (n + 1) / steps))
    for _ in range(steps):
        adam.zero_grad()
        nn.functional.cross_entropy(
            model(torch.tensor(KEYS)), torch.tensor(TABLE.answers)
        ).backward()
        adam.step()
        schedule.step()
    return model(torch.tensor(KEYS)).detach().numpy()


@pytest.mark.parametrize("activation", LAYERS)
def test_training_takes_pytorchs_steps(activation):
    start = memory.untrained(0, 16, activation)
    weights = memorise(start, KEYS, TABLE.wanted, memory.learning_rates(60))
    outputs = network(weights, activation)(KEYS)
    assert_allclose(outputs, in_pytorch(activation, 16, 60), atol=2e-3)


@pytest.mark.parametrize("expansion", [1, 4])
@pytest.mark.parametrize("activation", LAYERS)
def test_the_shipped_networks_recall_what_pytorchs_do(activation, expansion):
    ours = trained(Setup(TABLE, 0, activation, expansion))
    theirs = in_pytorch(activation, 8 * expansion, memory.STEPS)
    # Where the table does not fit, roundings decide which facts are given up.
    allowed = 8 if expansion == 1 and activation != "none" else 0
    assert abs(ours.is_right(ours.trace.output).sum() - ours.is_right(theirs).sum()) <= allowed
