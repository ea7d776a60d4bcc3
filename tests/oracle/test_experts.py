"""The mixture against transformers' Mixtral block, with the same weights."""

import pytest
import torch
from numpy.testing import assert_allclose
from transformers import MixtralConfig
from transformers.models.mixtral.modeling_mixtral import MixtralSparseMoeBlock

from ffn_widget import GatedFeedForward
from ffn_widget.core.experts import Mixture


@pytest.mark.parametrize(("experts", "top"), [(1, 1), (4, 1), (8, 2), (5, 3), (3, 3)])
def test_the_mixture_is_mixtrals(experts, top):
    torch.manual_seed(experts)
    sizes = {"hidden_size": 8, "intermediate_size": 12, "num_attention_heads": 8}
    config = MixtralConfig(num_local_experts=experts, num_experts_per_tok=top, **sizes)
    block = MixtralSparseMoeBlock(config).eval().requires_grad_(False)
    for parameter in block.parameters():
        parameter.normal_(std=0.5)
    stored = zip(block.experts.gate_up_proj.numpy(), block.experts.down_proj.numpy(), strict=True)
    ffns = [GatedFeedForward(both[:12].T, both[12:].T, down.T) for both, down in stored]
    x = torch.randn(1, 50, 8)
    trace = Mixture(block.gate.weight.numpy().T, ffns, top).trace(x[0].numpy())

    _, weights, chosen = block.gate(x)
    assert_allclose(trace.weights, torch.zeros(50, experts).scatter(1, chosen, weights), atol=1e-6)
    assert_allclose(trace.output, block(x)[0], atol=1e-4)
    assert trace.output.dtype == "float32"
