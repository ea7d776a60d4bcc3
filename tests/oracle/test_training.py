"""The training view's runs, repeated with PyTorch's autograd and optimisers."""

import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from ffn_widget.views.training.runs import STEPS, TASKS, runs, starting_weights


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
@pytest.mark.parametrize("kind", ["none", "relu", "gelu", "swiglu"])
@pytest.mark.parametrize(("task", "width"), [("curve", 16), ("xor", 4)])
def test_losses_match_pytorch(task, width, kind, optimiser):
    x, y, losses = torch.tensor(TASKS[task].x), torch.tensor(TASKS[task].y), []
    start = starting_weights(kind, x.shape[1], width, seed=1, bias=-0.5)
    w = {name: torch.tensor(array, requires_grad=True) for name, array in start.items()}
    stepper = {"adam": torch.optim.Adam, "sgd": torch.optim.SGD}[optimiser](w.values(), lr=0.01)
    for _ in range(101):
        if kind == "swiglu":
            pre, up = (x @ w[name][:-1] + w[name][-1] for name in ("w_gate", "w_up"))
            output = (functional.silu(pre) * up) @ w["w2"]
        else:
            activation = torch.clone if kind == "none" else getattr(functional, kind)
            output = activation(x @ w["w1"] + w["b1"]) @ w["w2"] + w["b2"]
        loss = functional.mse_loss(output, y)
        losses.append(loss.item())
        stepper.zero_grad()
        loss.backward()
        stepper.step()
    ours = runs(1, task, width, optimiser, 0.01, -0.5)[kind].loss
    assert_allclose([ours[STEPS.index(step), 0] for step in (0, 50, 100)], losses[::50], rtol=1e-8)
