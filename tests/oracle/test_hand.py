"""What the hand view shows, against PyTorch's forward pass, autograd and SGD."""

import html
import re
from functools import partial
from urllib.parse import parse_qsl

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from ffn_widget.ui.spelling import as_text
from ffn_widget.views.hand.presets import PRESETS
from tests.claims.hand import results
from tests.helpers import Shown

ACTIVATIONS = {
    "none": torch.clone,
    "relu": functional.relu,
    "gelu": functional.gelu,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
}
WEIGHTS = ("w1", "b1", "w2", "b2")
printed = partial(assert_allclose, atol=0.00051, rtol=0)


def random_network(units):
    shapes = {"w1": (2, units), "b1": units, "w2": (units, 2), "b2": 2, "x": 2, "target": 2}
    generator = np.random.default_rng(units)
    return {name: as_text(generator.normal(size=shape)) for name, shape in shapes.items()}


STATES = [
    *({"preset": name, "point": n} for name, p in PRESETS.items() for n in range(len(p.points))),
    *map(random_network, range(1, 9)),
]


def tensors(values):
    def read(name):
        rows = [[float(n) for n in row.split(",")] for row in values[name].split(";")]
        return torch.tensor(rows, dtype=torch.float64, requires_grad=True)

    return {name: read(name) for name in (*WEIGHTS, "x", "target") if name in values}


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("state", STATES)
def test_two_layers_their_gradients_and_a_step(state, activation):
    shown = Shown("hand", **state, activation=activation, backward=1)
    t = tensors(shown.values)
    pre = t["x"] @ t["w1"] + t["b1"]
    hidden = ACTIVATIONS[activation](pre)
    hidden.retain_grad()
    output = hidden @ t["w2"] + t["b2"]
    loss = functional.mse_loss(output, t["target"], reduction="sum") / 2
    loss.backward()

    assert_allclose(shown.column("hidden"), hidden[0].detach(), atol=1e-9)
    assert_allclose(shown.column("output"), output[0].detach(), atol=1e-9)
    printed(results(shown, "loss")["Loss L"], loss.item())
    found = results(shown, "gradients")
    printed([found[f"∂L/∂h{n + 1}"][0] for n in range(pre.numel())], hidden.grad[0])
    printed([found["from x1"], found["from x2"]], t["w1"].grad)
    printed(found["bias"], t["b1"].grad[0])
    printed([found["to y1"], found["to y2"]], t["w2"].grad.T)
    printed(found["bias of y1"] + found["bias of y2"], t["b2"].grad[0])
    printed(found["∂L/∂x1"] + found["∂L/∂x2"], t["x"].grad[0])
    cells = re.findall(
        r"<span>(−?[\d.]+)</span>", shown.pieces["html gradients"].split("matrices")[1]
    )
    everything = torch.cat([t[name].grad.flatten() for name in (*WEIGHTS, "x")])
    printed([float(cell.replace("−", "-")) for cell in cells], everything)

    torch.optim.SGD([t[name] for name in WEIGHTS], lr=0.01).step()
    button = html.unescape(re.search('data-set="([^"]*)', shown.pieces["html step"])[1])
    stepped = tensors(dict(parse_qsl(button)))
    for name in WEIGHTS:
        assert_allclose(stepped[name].detach(), t[name].detach(), atol=5.1e-7, rtol=0)


@pytest.mark.parametrize("state", STATES)
def test_the_merged_layer_and_its_gradients(state):
    shown = Shown("hand", **state, activation="relu", layers=1, backward=1)
    t = tensors(shown.values)
    w, b = t["w1"] @ t["w2"], t["b1"] @ t["w2"] + t["b2"]
    w.retain_grad()
    output = t["x"] @ w + b
    (functional.mse_loss(output, t["target"], reduction="sum") / 2).backward()

    assert_allclose(shown.column("output"), output[0].detach(), atol=1e-9)
    merged, found = results(shown, "merged"), results(shown, "gradients")
    printed(merged["bias of y1"] + merged["bias of y2"], b[0].detach())
    printed(found["∂L/∂x1"] + found["∂L/∂x2"], t["x"].grad[0])
    for i, j in np.ndindex(2, 2):
        printed(merged[f"x{i + 1} to y{j + 1}"], w[i, j].item())
        printed(found[f"x{i + 1} to y{j + 1}"], w.grad[i, j].item())
