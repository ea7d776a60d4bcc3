"""The lab takes PyTorch's own activations and gradients, and modules as students write them."""

import pytest
import torch
from torch import nn
from torch.nn import functional

from ffn_widget import lab


class Gelu(nn.Module):
    def __init__(self, cubic=0.044715):
        super().__init__()
        self.cubic = nn.Parameter(torch.tensor(cubic))

    def forward(self, x):
        scale = torch.sqrt(torch.tensor(2 / torch.pi))
        return x / 2 * (1 + torch.tanh(scale * (x + self.cubic * torch.pow(x, 3))))


def by_autograd(*arrays):
    *given, upstream = (torch.tensor(array, requires_grad=True) for array in arrays)
    x, w1, b1, w2, b2 = given
    (torch.relu(x @ w1 + b1) @ w2 + b2).backward(upstream)
    return {"x": x.grad, "w1": w1.grad, "b1": b1.grad, "w2": w2.grad, "b2": b2.grad}


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("gelu", nn.GELU()),
        ("gelu", functional.gelu),
        ("gelu", lambda z: z * (1 + (z.float() / 2**0.5).erf()) / 2),
        ("gelu", lambda z: z * torch.distributions.Normal(0, 1).cdf(z)),
        ("gelu_tanh", nn.GELU("tanh")),
        ("gelu_tanh", Gelu()),
        ("swiglu", lambda x, gate, up, down: (functional.silu(x @ gate) * (x @ up)) @ down),
        ("backward", by_autograd),
    ],
)
def test_pytorch_is_right(exercise, function):
    result = lab.check(exercise, function)
    assert result and "But" not in result.message, result


@pytest.mark.parametrize(
    ("function", "told"),
    [
        (nn.GELU(), "exact form"),
        (Gelu(0.04715), "constant of the cubic term"),
        (Gelu, "Gelu()"),
        (nn.ReLU(inplace=True), "changed its argument"),
        (lambda z: torch.tanh(z) * torch.sqrt(2 / torch.pi), "must be Tensor, not float"),
    ],
)
def test_a_wrong_module_is_told_why(function, told):
    result = lab.check("gelu_tanh", function)
    assert not result and told in result.message, result
