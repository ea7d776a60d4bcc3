"""The training view's runs, repeated with PyTorch's autograd and optimisers."""

import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from ffn_widget.core.training import Trial, _start, curve_task, train


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
@pytest.mark.parametrize("kind", ["none", "relu", "gelu", "swiglu"])
def test_losses_match_pytorch(kind, optimiser):
    task, trials = curve_task(), [Trial(0, 0.1, 0), Trial(1, 0.01, -0.5)]
    w = {n: torch.tensor(a[1], requires_grad=True) for n, a in _start(kind, 1, 16, trials).items()}
    x, y, losses = torch.tensor(task.x), torch.tensor(task.y), []
    stepper = {"adam": torch.optim.Adam, "sgd": torch.optim.SGD}[optimiser](w.values(), lr=0.01)
    for _ in range(101):
        if kind == "swiglu":
            padded = functional.pad(x, (0, 1), value=1)
            output = (functional.silu(padded @ w["w_gate"]) * (padded @ w["w_up"])) @ w["w2"]
        else:
            activation = torch.clone if kind == "none" else getattr(functional, kind)
            output = activation(x @ w["w1"] + w["b1"]) @ w["w2"] + w["b2"]
        loss = functional.mse_loss(output, y)
        losses.append(loss.item())
        stepper.zero_grad()
        loss.backward()
        stepper.step()
    history = train(kind, task, 16, optimiser, trials, [0, 50, 100])
    assert_allclose(history.loss[:, 1], losses[::50], rtol=1e-8)
