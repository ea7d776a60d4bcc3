"""from_state_dict against the modules whose state it reads."""

import pytest
import torch
import transformers
from llms_from_scratch.ch04 import FeedForward as BooksFeedForward
from numpy.testing import assert_allclose
from torch import nn
from transformers.models.bert.modeling_bert import BertLayer
from transformers.models.gpt2.modeling_gpt2 import GPT2MLP
from transformers.models.llama.modeling_llama import LlamaMLP
from transformers.models.modernbert.modeling_modernbert import ModernBertMLP
from transformers.models.phi3.modeling_phi3 import Phi3MLP
from transformers.models.t5.modeling_t5 import T5LayerFF

from ffn_widget import FeedForward, GatedFeedForward, widget


def nano(width, bias):
    """The layers of nanoGPT's MLP, under its names. It is not a package that can be installed."""
    module = nn.Sequential()
    module.c_fc, module.gelu = nn.Linear(6, width, bias), nn.GELU()
    module.c_proj = nn.Linear(width, 6, bias)
    return module


def gpt2(width):
    return GPT2MLP(width, transformers.GPT2Config(n_embd=6, n_head=2))


def llama():
    return LlamaMLP(transformers.LlamaConfig(**SIZES))


def t5(kind):
    return T5LayerFF(transformers.T5Config(d_model=6, d_ff=10, feed_forward_proj=kind))


SIZES = {"hidden_size": 6, "intermediate_size": 10, "num_attention_heads": 1}
GATED = {
    "t5": (t5("gated-gelu").DenseReluDense, "gelu_tanh"),
    "phi3": (Phi3MLP(transformers.Phi3Config(**SIZES)), "silu"),
    "modernbert": (ModernBertMLP(transformers.ModernBertConfig(**SIZES)), "gelu"),
}
MODULES = {
    "t5": (t5("relu").DenseReluDense, "relu", None),
    "sequential": (nn.Sequential(nn.Linear(6, 9), nn.ReLU(), nn.Linear(9, 2)), "relu", None),
    "square": (nn.Sequential(nn.Linear(6, 6), nn.SiLU(), nn.Linear(6, 6, False)), "silu", None),
    "book": (BooksFeedForward({"emb_dim": 6}), "gelu_tanh", None),
    "nano": (nano(24, True), "gelu", None),
    "nano without biases": (nano(24, False), "gelu", None),
    "nano, square": (nano(6, True), "gelu", "out_in"),
    "gpt2": (gpt2(24), "gelu_tanh", None),
    "gpt2, narrow": (gpt2(3), "gelu_tanh", None),
    "gpt2, square": (gpt2(6), "gelu_tanh", "in_out"),
}


def randomised(module):
    torch.manual_seed(0)
    for parameter in module.parameters():
        nn.init.normal_(parameter, std=0.5)
    return module.eval(), torch.randn(3, 6)


@pytest.mark.parametrize("name", MODULES)
def test_a_plain_network_gives_its_modules_output(name):
    module, activation, layout = MODULES[name]
    module, x = randomised(module)
    arrays = {key: tensor.numpy() for key, tensor in sorted(module.state_dict().items())[::-1]}
    for state in (module.state_dict(), dict(module.named_parameters()), arrays):
        ffn = FeedForward.from_state_dict(state, activation, layout=layout)
        assert ffn(x).dtype == "float32"
        assert_allclose(ffn(x), module(x).detach(), atol=1e-5)
    assert_allclose(widget(ffn=ffn, rows=x, token=2).output, module(x)[2].detach(), atol=1e-5)


@pytest.mark.parametrize("module", [nano(6, True), nano(6, False), gpt2(6)])
def test_where_shapes_cannot_tell_it_asks(module):
    with pytest.raises(ValueError, match=r"layout=.*out_in.*in_out"):
        FeedForward.from_state_dict(module.state_dict())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_a_gated_network_gives_llamas_output(dtype):
    module, x = randomised(llama())
    ffn = GatedFeedForward.from_state_dict(module.to(dtype).state_dict())
    assert_allclose(ffn(x), module.float()(x).detach(), atol=1e-5)


@pytest.mark.parametrize("name", GATED)
def test_a_gate_under_another_name_or_fused_gives_its_modules_output(name):
    module, x = randomised(GATED[name][0])
    ffn = GatedFeedForward.from_state_dict(module.state_dict(), GATED[name][1])
    assert_allclose(ffn(x), module(x).detach(), atol=1e-5)
    with pytest.raises(ValueError, match="GatedFeedForward"):
        FeedForward.from_state_dict(module.state_dict())


def test_the_norm_that_bert_and_t5_keep_beside_the_ffn_is_left_out():
    bert, x = randomised(BertLayer(transformers.BertConfig(**SIZES)))
    state = {name: w for name, w in bert.state_dict().items() if "attention" not in name}
    expected = bert.output.dense(bert.intermediate(x)).detach()
    assert_allclose(FeedForward.from_state_dict(state)(x), expected, atol=1e-5)
    module, x = randomised(t5("relu"))
    ffn = FeedForward.from_state_dict(module.state_dict(), "relu")
    assert_allclose(ffn(x), module.DenseReluDense(x).detach(), atol=1e-5)


def test_a_tensor_that_numpy_cannot_hold_is_named():
    with pytest.raises(ValueError, match=r"w1 cannot be read.*Float8"):
        FeedForward(torch.ones(2, 2).to(torch.float8_e4m3fn), None, torch.ones(2, 2), None)


def test_further_training_leaves_the_copy_alone():
    module, x = randomised(gpt2(24))
    ffn = FeedForward.from_state_dict(module.state_dict())
    before = ffn(x)
    for parameter in module.parameters():
        nn.init.zeros_(parameter)
    assert (ffn(x) == before).all() and before.any()
