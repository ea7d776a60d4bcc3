import json
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import load_file, save_file

from ffn_widget import Edit, load_model
from ffn_widget.common.errors import InputError
from tests.helpers import TINY, cases
from tests.models.folders import edit_json, with_start_token


@pytest.mark.parametrize("case", cases("tiny"), ids=lambda c: f"{c['model']} {c['edit']}")
def test_a_run_matches_transformers(case):
    model = load_model(TINY / case["model"])
    run = model.run(case["text"], {case["block"]: Edit(**case["edit"])})
    assert run.token_ids == case["token_ids"]
    for name in ("x", "hidden", "output"):
        assert_allclose(getattr(run.blocks[case["block"]], name)[-1], case[name], atol=1e-4)
    assert_allclose(run.probabilities, case["probabilities"], atol=1e-5)


@pytest.mark.parametrize(
    "case", [c for c in cases("tiny") if not c["edit"]], ids=lambda c: c["model"]
)
def test_a_blocks_network_is_that_of_transformers(case):
    ffn = load_model(TINY / case["model"]).ffn(np.int64(case["block"]))
    assert_allclose(ffn(case["x"]), case["output"], atol=1e-3)


@pytest.mark.parametrize("block", [3, -1, 1.0, "1", True, None])
def test_a_bad_block_is_told_the_range(block):
    with pytest.raises(InputError, match="0 to 2"):
        load_model(TINY / "gpt2").ffn(block)


def test_an_edit_changes_nothing_that_is_shared():
    model = load_model(TINY / "gpt2")
    before = model.run("The cat")
    hidden = before.blocks[1].hidden.copy()
    edited = model.run("The cat", {1: Edit("relu", silence=range(40))})
    assert not np.allclose(edited.probabilities, before.probabilities)
    assert_array_equal(before.blocks[1].hidden, hidden)
    assert_array_equal(model.run("The cat").probabilities, before.probabilities)
    with pytest.raises(ValueError, match="read-only"):
        model.ffn(0).w2[0, 0] = 0


@pytest.mark.parametrize(
    ("text", "edits", "named"),
    [
        ("", None, "0 tokens"),
        ("~" * 129, None, "129 tokens.*128"),
        ("~" * 2001, None, "2,001 characters"),
        ("a", {3: Edit()}, "no block “3”"),
        ("a", {0: Edit(silence=[48])}, "no unit 48"),
        ("a", {0: Edit(silence=[-1])}, "no unit -1"),
    ],
    ids=range(6),
)
def test_a_bad_prompt_or_edit_is_named(text, edits, named):
    with pytest.raises(InputError, match=named):
        load_model(TINY / "gpt2").run(text, edits)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda m: load_model(None), "Hub id or its folder, not None"),
        (lambda m: load_model(3), "the int “3”"),
        (lambda m: load_model(""), "empty"),
        (lambda m: Edit(silence=3), r"list of whole numbers, such as \[369\], not the int"),
        (lambda m: Edit(silence=None), "not None"),
        (lambda m: Edit(silence="12"), "the str"),
        (lambda m: Edit(silence=[1.5]), "the float"),
        (lambda m: Edit(silence=[True]), "the bool"),
        (lambda m: Edit(silence=np.ones((2, 2), int)), "whole number"),
        (lambda m: Edit(activation=["relu"]), "by its name"),
        (lambda m: m.run(None), "A prompt is text"),
        (lambda m: m.run(["a"]), "the list"),
        (lambda m: m.run("a", Edit()), "maps each block"),
        (lambda m: m.run("a", {0: "relu"}), "block 0 is an Edit"),
        (lambda m: m.run("a", {"0": Edit()}), "0 to 2"),
        (lambda m: m.run("a", add_special_tokens="no"), "True or False"),
        (lambda m: m.run("a").contributions("a"), "0 to 299, not the str"),
        (lambda m: m.run("a").contributions(-1), "no token “-1”"),
        (lambda m: m.rewrite(1, "b", 0), "“subject” is text"),
        (lambda m: m.rewrite("a", " ", 0), "“like” is empty"),
        (lambda m: m.rewrite("a", "b", 3), "no block “3”"),
        (lambda m: m.rewrite("a", "b", 0, whiten="no"), "True or False"),
        (lambda m: m.run("a", {1: m.rewrite("a", "b", 0, False)}), "for block 0, not 1"),
        (
            lambda m: load_model(TINY / "llama").run("a", {0: m.rewrite("a", "b", 0, False)}),
            "another model",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_argument_is_a_value_error_that_names_it(call, named):
    with pytest.raises(ValueError, match=named):
        call(load_model(TINY / "gpt2"))


def test_weights_in_eight_bits_are_refused_by_name(copy):
    file = copy("gpt2") / "model.safetensors"
    save_file({n: w.astype(ml_dtypes.float8_e4m3fn) for n, w in load_file(file).items()}, file)
    with pytest.raises(InputError, match="quantised, as F8_E4M3"):
        load_model(file.parent)


def test_the_longest_prompt_runs():
    assert len(load_model(TINY / "llama").run("~" * 128).token_ids) == 128


@pytest.mark.parametrize(
    ("family", "changes", "named"),
    [
        ("llama", {"rope_scaling": {"rope_type": "llama3", "factor": 8}}, "low_freq_factor"),
        ("qwen2", {"rope_scaling": {"type": "yarn", "factor": 4}}, "rope_scaling.*yarn"),
        ("qwen2", {"use_sliding_window": True, "sliding_window": 8}, "sliding_window"),
        ("qwen3", {"partial_rotary_factor": 0.5}, "partial_rotary_factor"),
        ("neox", {"use_parallel_residual": "no"}, "use_parallel_residual"),
        ("llama", {"rope_parameters": {"rope_type": "yarn"}}, "yarn"),
        ("llama", {"mlp_bias": True}, "mlp_bias"),
        ("llama", {"model_type": "gemma"}, "gemma.*qwen3"),
        ("llama", {"quantization_config": {"bits": 4}}, "quantization_config"),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, "scale_attn_by_inverse_layer_idx"),
        ("gpt2", {"activation_function": "mish"}, "mish"),
        ("gpt2", {"n_layer": 4}, "h.3"),
        ("gpt2", {"n_inner": 50}, "shape"),
    ],
)
def test_what_is_not_implemented_is_refused_by_name(copy, family, changes, named):
    with pytest.raises(InputError, match=named):
        load_model(copy(family, **changes))


def test_a_pickle_is_never_loaded(copy):
    folder = copy("gpt2")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="never pickles"):
        load_model(folder)


def test_a_truncated_file_is_named_and_a_retry_works(copy):
    weights = copy("gpt2") / "model.safetensors"
    whole = weights.read_bytes()
    weights.write_bytes(whole[:-100])
    with pytest.raises(InputError, match="truncated"):
        load_model(weights.parent)
    weights.write_bytes(whole)
    assert load_model(weights.parent).run("a").probabilities.sum() == pytest.approx(1)


def test_a_model_too_big_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(InputError, match="needs 1 MB of memory"):
        load_model(TINY / "gpt2")


def test_a_start_token_is_added_only_when_asked_for(copy):
    plain, model = load_model(TINY / "llama"), load_model(with_start_token(copy("llama")))
    assert model.run("A cat").token_ids == plain.run("A cat").token_ids
    started, spelled = model.run("A cat", add_special_tokens=True), plain.run("!A cat")
    assert started.token_ids == spelled.token_ids
    assert_array_equal(started.probabilities, spelled.probabilities)


def test_a_tied_checkpoint_uses_the_output_layer_that_it_stores(copy):
    """tests/oracle/test_checkpoints.py has transformers do the same."""
    file = copy("gpt2") / "model.safetensors"
    tensors, expected = load_file(file), load_model(file.parent).run("A cat").probabilities
    tokens = tensors["transformer.wte.weight"]
    save_file(tensors | {"lm_head.weight": tokens[::-1].copy()}, file)
    assert_allclose(load_model(file.parent).run("A cat").probabilities, expected[::-1], rtol=1e-4)
    tensors["lm_head.weight"] = tensors.pop("transformer.wte.weight")
    save_file(tensors, file)
    assert_array_equal(load_model(file.parent).run("A cat").probabilities, expected)


def test_tokens_are_readable_whatever_the_decoder_is_wrapped_in(copy):
    file = copy("gpt2") / "tokenizer.json"
    decoder = json.loads(file.read_text("utf-8"))["decoder"]
    edit_json(file, decoder={"type": "Sequence", "decoders": [decoder]})
    model = load_model(file.parent)
    assert model.vocabulary.readable(*model.run("A café\n").token_ids) == "A café↵"


def test_a_token_beyond_the_models_vocabulary_is_named(copy):
    file = copy("gpt2") / "tokenizer.json"
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    edit_json(file, added_tokens=[{"id": 300, "content": "<pad>", **flags}])
    with pytest.raises(InputError, match=r"<pad>.*only 300 tokens"):
        load_model(file.parent).run("A <pad>")


@pytest.mark.parametrize("name", sorted({case["model"] for case in cases("tiny")}))
def test_texts_that_run_together_do_not_affect_each_other(name):
    model, texts = load_model(TINY / name), ["A cat", "A dog", "x", "The capital of France is"]
    together = model.next_tokens([model.encoder(text) for text in texts])
    assert_allclose(together, [model.run(text).probabilities for text in texts], atol=1e-5)
