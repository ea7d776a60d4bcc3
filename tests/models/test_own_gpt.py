"""A student's own GPT, without PyTorch. tests/oracle has the files that PyTorch writes."""

import json
import pickle
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import save_file

from ffn_widget import Edit, count_parameters, load_model
from ffn_widget.cli.network_file import read_network
from ffn_widget.cli.params import params
from ffn_widget.common.errors import InputError
from ffn_widget.models import hub
from ffn_widget.models.answers import sentences
from tests.helpers import TINY, cases
from tests.models.own_gpts import HEADS, LETTERS, TOKENIZER, nanogpt, raschka, write_meta


@pytest.fixture(autouse=True)
def never_the_hub(monkeypatch):
    monkeypatch.setattr(hub.Repository, "__init__", lambda *_: pytest.fail("The Hub was asked."))


def saved(state, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(state, path)
    return path


def of_characters(folder, characters=LETTERS, context=None):
    return load_model(nanogpt(len(characters), context), HEADS, write_meta(folder, characters))


@pytest.mark.parametrize(
    "case", [c for c in cases("tiny") if c["model"] == "gpt2"], ids=lambda c: str(c["edit"])
)
def test_raschkas_names_give_the_numbers_of_transformers(case, tmp_path):
    for source in ({"model_state_dict": raschka()}, saved(raschka(), tmp_path / "m.safetensors")):
        model = load_model(source, heads=HEADS, tokenizer=TOKENIZER)
        run = model.run(case["text"], {case["block"]: Edit(**case["edit"])})
        assert_allclose(run.probabilities, case["probabilities"], atol=1e-5)


@pytest.mark.parametrize("dropped", ["", "lm_head.weight", "transformer.wte.weight"])
def test_nanogpt_compiled_is_gpt2_with_the_exact_gelu(copy, dropped):
    state = {f"_orig_mod.{name}": w for name, w in nanogpt().items() if name != dropped}
    model = load_model({"model": state, "model_args": {"n_head": HEADS}}, tokenizer=TOKENIZER)
    expected = load_model(copy("gpt2", activation_function="gelu")).run("A cat")
    assert_allclose(model.run("A cat").blocks[2].hidden, expected.blocks[2].hidden, atol=1e-4)
    assert_allclose(model.run("A cat").probabilities, expected.probabilities, atol=1e-5)


def test_training_on_changes_a_new_model_but_not_one_that_is_loaded():
    model = load_model(state := raschka(), HEADS, TOKENIZER)
    before = model.run("A cat").probabilities
    for w in state.values():
        w *= 2
    assert_array_equal(model.run("A cat").probabilities, before)
    assert load_model(state, HEADS, TOKENIZER).identity != model.identity


def test_params_counts_a_checkpoint_with_no_heads_or_tokens(tmp_path, capsys):
    config = json.loads((TINY / "gpt2/config.json").read_text())
    for state, is_tied in ((nanogpt(), True), (raschka(), False)):
        params(str(saved(state, tmp_path / "weights.bin")), as_json=True)
        expected = count_parameters(config | {"tie_word_embeddings": is_tied})
        assert json.loads(capsys.readouterr().out) == vars(expected)


@pytest.mark.parametrize(
    ("changes", "options", "named"),
    [
        ({}, {"heads": None}, "n_heads of its config as --heads N"),
        ({}, {"heads": 5}, "equally by 5 heads"),
        ({}, {"heads": "2"}, "whole number"),
        ({"config": {"n_heads": 1}}, {}, "says that it has 1 heads"),
        ({}, {"tokenizer": None}, "what its 300 tokens are.*--tokenizer"),
        ({}, {"tokenizer": "data/meta.pkl"}, "no file data.meta.pkl"),
        ({}, {"tokenizer": TINY / "gpt2/model.safetensors"}, "not nanoGPT’s meta.pkl"),
        ({"trf_blocks.1.ff.gate.weight": np.ones(3)}, {}, "also has “trf_blocks.1.ff.gate"),
        ({"pos_emb.weight": None}, {}, "no tensor “pos_emb.weight”"),
        ({"out_head.weight": np.ones((2, 12))}, {}, r"“out_head.weight” has shape \(2, 12\)"),
        ({"final_norm.scale": np.full(12, np.nan)}, {}, "diverged"),
        ({"final_norm.scale": np.ones(12, np.int8)}, {}, "is int8"),
    ],
    ids=range(12),
)
def test_what_a_checkpoint_does_not_say_is_never_guessed(changes, options, named):
    state = {"model": raschka()} | changes if "config" in changes else raschka() | changes
    with pytest.raises(InputError, match=named):
        load_model(state, **{"heads": HEADS, "tokenizer": TOKENIZER} | options)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (None, "There is no file"),
        (b"", "is empty"),
        (b"First Citizen:\n", "is text"),
        (b'{"n_embd": 12}', "is JSON"),
        (pickle.dumps({"itos": {}}), "goes to --tokenizer"),
        (b"GGUF\3\0\0\0", "GGUF"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (
            (TINY / "gpt2/model.safetensors").read_bytes(),
            "from transformers. Give its whole folder",
        ),
        ((TINY / "gpt2/model.safetensors").read_bytes()[:-9], "not a whole safetensors file"),
    ],
    ids=range(9),
)
def test_a_wrong_kind_of_file_is_named_and_is_no_hub_id(tmp_path, monkeypatch, content, named):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    if content is not None:
        Path("out/ckpt.pt").write_bytes(content)
    with pytest.raises(InputError, match=named):
        load_model("out/ckpt.pt")


def test_each_flag_points_to_the_other(tmp_path):
    whole = saved(nanogpt(), tmp_path / "out/whole.safetensors")
    with pytest.raises(InputError, match=r"whole model.*--model"):
        read_network(whole)
    with pytest.raises(InputError, match=r"name the file.*whole.safetensors"):
        load_model(whole.parent)
    with pytest.raises(InputError, match="single FFN go to --ffn"):
        load_model({"layers.0.weight": np.ones((4, 2))})
    with pytest.raises(InputError, match="are for a checkpoint’s file"):
        load_model(TINY / "gpt2", heads=2)


@pytest.mark.parametrize("torch", [None, SimpleNamespace(__version__=(2, 9))], ids=["none", "old"])
def test_without_a_safe_pytorch_one_line_says_what_to_do(tmp_path, monkeypatch, torch):
    monkeypatch.setitem(sys.modules, "torch", torch)
    with zipfile.ZipFile(tmp_path / "ckpt.pt", "w") as file:
        file.writestr("ckpt/data.pkl", b"")
    with pytest.raises(InputError, match="pip install -U torch"):
        load_model(tmp_path / "ckpt.pt")
    with pytest.raises(InputError, match="Give a whole model to --model"):
        read_network(tmp_path / "ckpt.pt")


def test_a_meta_file_never_runs_code(tmp_path):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    (tmp_path / "meta.pkl").write_bytes(pickle.dumps({"itos": Touches()}))
    with pytest.raises(InputError, match="could run code"):
        load_model(saved(nanogpt(len(LETTERS)), tmp_path / "m.safetensors"), HEADS)
    assert not (tmp_path / "touched").exists()


def test_a_meta_file_that_is_found_must_fit_but_one_that_is_given_may_be_padded(tmp_path):
    file, meta = saved(nanogpt(64), tmp_path / "m.safetensors"), write_meta(tmp_path)
    with pytest.raises(InputError, match="has 57 tokens, but the model has 64"):
        load_model(file, HEADS)
    assert load_model(file, HEADS, meta).vocabulary.readable(0, 56, 57) == "↵z<unused 57>"


def test_an_unknown_character_and_a_long_prompt_are_named(tmp_path):
    model = of_characters(tmp_path, context=8)
    assert model.run("A:↵b").token_ids == [LETTERS.index(each) for each in "A:\nb"]
    with pytest.raises(InputError, match=r"no token for “é”, “1”. Its characters are “↵ ,"):
        model.run("café 1")
    with pytest.raises(InputError, match=r"9 tokens. It needs from 1 to 8"):
        model.run("A big cat")


@pytest.mark.parametrize("context", [2, 8, 64])
@pytest.mark.parametrize("characters", [LETTERS, "abcdefghijklmnopqrstuvwxyz ", "ACGT", "猫狗\n"])
def test_the_lessons_own_texts_are_made_to_fit_any_model(tmp_path, characters, context):
    model = of_characters(tmp_path, characters, context)
    assert all(
        map(model.encoder.fits, [*model.encoder.examples(), model.encoder.fitted("In 1969")])
    )
    assert min(len(model.encoder.start_of(text)) for text in sentences()) >= 2
    assert np.isfinite(model.rewrite(characters[-2], characters[-3], 0).rewrite.key).all()
