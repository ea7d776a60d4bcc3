"""Checkpoints as PyTorch writes them, against the classes that wrote them."""

from pathlib import Path

import pytest
import torch
from numpy.testing import assert_allclose
from safetensors.torch import save_model

from ffn_widget import load_model
from ffn_widget.models.checkpoints import checkpoint, tokens
from ffn_widget.models.checkpoints.checkpoint import Checkpoint
from tests.models.own_gpts import LETTERS, TOKENIZER, write_meta
from tests.oracle.students import Book, Nano

HEADS = 4


def made(kind, size=300, bias=True):
    torch.manual_seed(0)
    module = kind(size, context=16, d=24, blocks=2, heads=HEADS, bias=bias)
    for parameter in module.parameters():  # No gain is left at 1, and no bias at 0.
        torch.nn.init.normal_(parameter, std=0.5)
    return module


def optimiser_state(module):
    optimiser = torch.optim.AdamW(module.parameters())
    module(torch.arange(5)).sum().backward()
    optimiser.step()
    return optimiser.state_dict()


def agree(model, module):
    run = model.run("The cat sat")
    with torch.no_grad():
        expected = module.float()(torch.tensor(run.token_ids))[-1].log_softmax(-1)
    assert_allclose(torch.tensor(run.probabilities).log(), expected, atol=1e-4)


def counted_as_in_pytorch(path, module):
    assert Checkpoint(path).count().total == sum(p.numel() for p in module.parameters())


@pytest.mark.parametrize("prefix", ["", "_orig_mod."])
@pytest.mark.parametrize("bias", [False, True])
def test_nanogpts_file_needs_nothing_else(tmp_path, monkeypatch, bias, prefix):
    monkeypatch.setattr(checkpoint, "_MOST_MAPPED", 10_000)  # It is read in several goes.
    module, file = made(Nano, len(LETTERS), bias), tmp_path / "out/ckpt.pt"
    saved = {
        "optimizer": optimiser_state(module),
        "model": {prefix + name: tensor for name, tensor in module.state_dict().items()},
        "model_args": {"n_head": HEADS, "bias": bias},
        "best_val_loss": torch.tensor(2.0),
        "config": {"dataset": "letters", "n_head": 12},  # After resuming, this can be the default.
    }
    file.parent.mkdir()
    torch.save(saved, file)
    write_meta(tmp_path / "data/letters")
    agree(load_model(file), module)
    counted_as_in_pytorch(file, module)


def test_a_padded_model_without_a_meta_file_has_gpt2s_tokens(monkeypatch):
    """A small tokenizer stands in for the Hub's."""
    monkeypatch.setattr(tokens, "GPT2", str(TOKENIZER.parent))
    monkeypatch.setattr(tokens, "_MOST_PADDING", 50304)
    module = made(Nano, 50304)
    agree(load_model(module.state_dict(), HEADS), module)


@pytest.mark.parametrize("bias", [False, True])
def test_raschkas_model_bare_and_beside_its_optimiser(tmp_path, bias):
    module, file = made(Book, bias=bias), tmp_path / "model.pth"
    both = {
        "optimizer_state_dict": optimiser_state(module),
        "model_state_dict": module.state_dict(),
    }
    for saved in (module.state_dict(), both):
        torch.save(saved, file)
        agree(load_model(file, HEADS, TOKENIZER), module)
        counted_as_in_pytorch(file, module)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16], ids=str)
@pytest.mark.parametrize("kind", [Nano, Book, "tied"])
def test_a_state_dict_in_memory_and_as_safetensors(tmp_path, kind, dtype):
    module, file = made(Book if kind == "tied" else kind).to(dtype), tmp_path / "m.safetensors"
    if kind == "tied":
        module.out_head.weight = module.tok_emb.weight
    save_model(module, file)
    for model in [load_model(source, HEADS, TOKENIZER) for source in (module.state_dict(), file)]:
        agree(model, module)
    counted_as_in_pytorch(file, module)


def test_a_file_never_runs_code(tmp_path):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    for saved in ({"model": made(Nano).state_dict(), "config": Touches()}, made(Book)):
        torch.save(saved, tmp_path / "ckpt.pt")
        with pytest.raises(ValueError, match=r"Python object .*could run code.*state_dict"):
            load_model(tmp_path / "ckpt.pt", HEADS, TOKENIZER)
    assert not (tmp_path / "touched").exists()


def test_a_file_that_is_no_whole_checkpoint_is_named(tmp_path):
    file = tmp_path / "ckpt.pt"
    torch.save(torch.ones(3), file)
    with pytest.raises(ValueError, match="holds a Tensor"):
        load_model(file)
    file.write_bytes(file.read_bytes()[:-99])
    with pytest.raises(ValueError, match="cut short"):
        load_model(file)
    torch.save({}, file, _use_new_zipfile_serialization=False)
    with pytest.raises(ValueError, match="format from before 2020"):
        load_model(file)
