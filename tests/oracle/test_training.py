"""The training view's runs, repeated with PyTorch's autograd and optimisers."""

import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from ffn_widget.core.training import Trial, _start, curve_task, train, xor_task


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
@pytest.mark.parametrize("kind", ["none", "relu", "gelu", "swiglu"])
@pytest.mark.parametrize(("task", "width"), [(curve_task(), 16), (xor_task(), 4)])
def test_losses_match_pytorch(task, width, kind, optimiser):
    trials = [Trial(0, 0.1, 0), Trial(1, 0.01, -0.5)]
    start = _start(kind, task.x.shape[1], width, trials)
    w = {n: torch.tensor(a[:, 1], requires_grad=True) for n, a in start.items()}
    x, y, losses = torch.tensor(task.x), torch.tensor(task.y), []
    stepper = {"adam": torch.optim.Adam, "sgd": torch.optim.SGD}[optimiser](w.values(), lr=0.01)
    for _ in range(101):
        pre = x @ w["w1"][:-1] + w["w1"][-1]
        if kind == "swiglu":
            output = (functional.silu(pre) * (x @ w["w_up"][:-1] + w["w_up"][-1])) @ w["w2"].T
        else:
            activation = torch.clone if kind == "none" else getattr(functional, kind)
            output = activation(pre) @ w["w2"].T + w["b2"]
        loss = functional.mse_loss(output, y)
        losses.append(loss.item())
        stepper.zero_grad()
        loss.backward()
        stepper.step()
    history = train(kind, task, width, optimiser, trials, [0, 50, 100])
    assert_allclose(history.loss[:, 1], losses[::50], rtol=1e-8)
