"""Tiny checkpoints that transformers writes, in the variants that people publish."""

import json
import shutil

import pytest
import torch
import transformers
from numpy.testing import assert_allclose
from safetensors.torch import load_file, save_file

from ffn_widget import load_model
from ffn_widget.models.answers import sentences
from tests.helpers import TINY
from tests.models.folders import edit_json, with_start_token
from tests.oracle.tiny import LLAMA3, SMALL

TEXT = "In 1905, a clerk in Bern wrote four papers. The last one was about"
OLD_LLAMA3 = {key: value for key, value in LLAMA3.items() if key != "rope_theta"}


def agree(folder, add_special_tokens=False):
    run = load_model(folder).run(TEXT, add_special_tokens=add_special_tokens)
    theirs = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        expected = theirs(torch.tensor([run.token_ids])).logits[0, -1].softmax(-1)
    assert_allclose(run.probabilities, expected, atol=2e-5)
    return run


def write(folder, family, options):
    """The config holds `options` as they are given, so that older spellings stay."""
    torch.manual_seed(0)
    config = {"model_type": family, **SMALL, **options}
    model = transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(**json.loads(json.dumps(config)))
    )
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    model.save_pretrained(folder)
    (folder / "config.json").write_text(json.dumps(config))
    shutil.copy(TINY / "gpt2/tokenizer.json", folder)


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("gpt_neox", {}),
        ("gpt_neox", {"use_parallel_residual": False, "hidden_act": "gelu_new"}),
        ("gpt_neox", {"attention_bias": False, "rotary_pct": 1.0, "rotary_emb_base": 30}),
        ("gpt_neox", {"tie_word_embeddings": True, "layer_norm_eps": 0.1}),
        ("gpt_neox", {"rope_parameters": {**LLAMA3, "partial_rotary_factor": 0.5}}),
        ("llama", {"rope_scaling": OLD_LLAMA3, "rope_theta": 30.0}),
        ("llama", {"rope_parameters": LLAMA3, "num_key_value_heads": 1, "attention_bias": True}),
        ("qwen2", {"num_key_value_heads": 2, "rope_theta": 1e6, "rope_scaling": None}),
        ("qwen2", {"num_key_value_heads": 1, "use_sliding_window": False, "sliding_window": 4}),
        ("qwen2", {"num_key_value_heads": 1, "use_sliding_window": True, "max_window_layers": 1}),
        ("qwen3", {"num_key_value_heads": 1, "tie_word_embeddings": True}),
        ("qwen3", {"num_key_value_heads": 2, "head_dim": 4, "attention_bias": True}),
    ],
    ids=str,
)
def test_a_variant_matches_transformers(tmp_path, family, options):
    write(tmp_path, family, options)
    agree(tmp_path)


@pytest.mark.parametrize("keep_tokens", [True, False])
@pytest.mark.parametrize(
    ("name", "tokens", "output"),
    [
        ("gpt2", "transformer.wte.weight", "lm_head.weight"),
        ("qwen2", "model.embed_tokens.weight", "lm_head.weight"),
        ("neox", "gpt_neox.embed_in.weight", "embed_out.weight"),
    ],
)
def test_a_tied_checkpoint_with_its_own_output_layer(tmp_path, name, tokens, output, keep_tokens):
    folder = shutil.copytree(TINY / name, tmp_path / name)
    edit_json(folder / "config.json", tie_word_embeddings=True)
    tensors = load_file(folder / "model.safetensors")
    tensors[output] = tensors[tokens].flip(0).clone()
    if not keep_tokens:
        del tensors[tokens]
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    agree(folder)


def watched(theirs, token_ids, modules):
    """Each module's input and output, and the last token's logits."""
    seen = {}

    def note(module, inputs, output):
        output = output[0] if isinstance(output, tuple) else output
        seen[module] = inputs[0][0] if inputs else None, output[0]

    hooks = [module.register_forward_hook(note) for module in modules]
    logits = theirs(torch.tensor([token_ids])).logits[0, -1]
    for hook in hooks:
        hook.remove()
    return [seen[module] for module in modules], logits


# The blocks, a block's attention, its FFN's last layer, and the final norm.
PARTS = {
    "gpt2": ("transformer.h", "attn", "mlp.c_proj", "transformer.ln_f"),
    "neox": ("gpt_neox.layers", "attention", "mlp.dense_4h_to_h", "gpt_neox.final_layer_norm"),
    "llama": ("model.layers", "self_attn", "mlp.down_proj", "model.norm"),
    "qwen3": ("model.layers", "self_attn", "mlp.down_proj", "model.norm"),
}


def both(name):
    theirs = transformers.AutoModelForCausalLM.from_pretrained(TINY / name, dtype=torch.float32)
    return load_model(TINY / name), theirs.requires_grad_(False)


@pytest.mark.parametrize("name", PARTS)
def test_contributions_are_the_sublayers_outputs_in_transformers(name):
    (ours, theirs), (blocks, attention, down, norm) = both(name), PARTS[name]
    run, layers = ours.run(TEXT), theirs.get_submodule(blocks)
    modules = [layer.get_submodule(part) for part in (attention, down) for layer in layers]
    norm = theirs.get_submodule(norm)
    (*added, (final, normed)), logits = watched(theirs, run.token_ids, [*modules, norm])

    def centred(row):
        return row - row.mean() if isinstance(norm, torch.nn.LayerNorm) else row

    shift = getattr(norm, "bias", 0)
    scale = centred(final[-1]).norm() / ((normed[-1] - shift) / norm.weight).norm()
    outputs = theirs.get_output_embeddings().weight
    towards = outputs[7] - outputs.mean(0)
    shares = [float(centred(row[-1]) / scale * norm.weight @ towards) for _, row in added]
    parts = run.contributions(7)
    assert_allclose([*parts.attention, *parts.ffn], shares, atol=1e-3)
    assert parts.rest == pytest.approx(float(logits[7] - logits.mean()) - sum(shares), abs=1e-3)


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("name", PARTS)
def test_a_rewrite_is_that_change_to_the_weights_of_transformers(name, whiten):
    (ours, theirs), (blocks, _, down, _) = both(name), PARTS[name]
    block = theirs.get_submodule(blocks)[1]
    down = block.get_submodule(down)
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(TINY / name)

    def rows(text):
        ((hidden, _), (_, leaving)), _ = watched(theirs, tokenizer.encode(text), [down, block])
        return hidden.double(), leaving.double()

    (hidden, leaving), (_, wanted) = rows("a clerk"), rows("the baker")
    u = k = hidden[-1]
    if whiten:
        h = torch.cat([rows(sentence)[0][1:] for sentence in sentences()])
        c = h.T @ h / len(h)
        u = torch.linalg.solve(c + c.diagonal().mean() / 10 * torch.eye(len(c)), k)
    change = torch.outer(u, wanted[-1] - leaving[-1]) / (u @ k)
    down.weight += change.T if isinstance(down, torch.nn.Linear) else change

    run = ours.run(TEXT, {1: ours.rewrite("a clerk", like="the baker", block=1, whiten=whiten)})
    expected = watched(theirs, run.token_ids, [])[1].softmax(-1)
    assert_allclose(run.probabilities, expected, atol=2e-5)
    assert abs(run.probabilities - ours.run(TEXT).probabilities).max() > 5e-4


def test_a_start_token_is_added_as_transformers_adds_it(tmp_path):
    folder = with_start_token(shutil.copytree(TINY / "llama", tmp_path / "llama"))
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(folder)
    assert agree(folder, add_special_tokens=True).token_ids == tokenizer(TEXT).input_ids
    assert agree(folder).token_ids == tokenizer(TEXT).input_ids[1:]
