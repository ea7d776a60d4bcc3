"""count_parameters against the models that transformers and Raschka's package build."""

import json
import random
import sys
from unittest import mock

import pytest
import torch
import transformers
from llms_from_scratch import ch04, qwen3
from transformers.models.auto import modeling_auto as auto

from ffn_widget import count_parameters
from ffn_widget.models.configs import ConfigReader, parse_config
from ffn_widget.models.configs.families import FAMILIES, MULTIMODAL
from ffn_widget.models.configs.unknown_family import ffn_size
from tests.helpers import cases
from tests.oracle.built import counts

with mock.patch.dict(sys.modules, {"tiktoken": mock.Mock(), "tiktoken.load": mock.Mock()}):
    from llms_from_scratch import llama3  # Only its tokenizer needs tiktoken.

TEXT_ONLY = [name for name in FAMILIES if "_vl" not in name and name != "kimi_k2"]
CLASSES = {
    **auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    **auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    **auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
    **auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
}
# What a valid model needs. Every other whole number and flag of the class is drawn freely.
CHOICES = {
    ("hidden_size", "n_embd", "d_model"): [256, 384],
    ("num_hidden_layers", "n_layer", "num_layers"): [4, 5, 7],
    ("num_attention_heads", "n_head", "num_heads"): [32, 64],
    ("num_key_value_heads", "num_global_key_value_heads"): [1, 4, 32],
    ("head_dim", "global_head_dim", "qk_rope_head_dim"): [8, 16, 24],
    ("num_experts", "num_local_experts", "n_routed_experts"): [11, 16],
    ("num_experts_per_tok", "top_k_experts", "first_k_dense_replace"): [1, 2, 3],
    ("decoder_sparse_step", "interleave_moe_layer_step", "full_attention_interval"): [1, 2, 3],
    ("mlp_only_layers", "moe_layers"): [[], [1], [0, 3]],
    ("q_lora_rank", "n_inner", "num_decoder_layers"): [None, 3],
    ("n_shared_experts", "hidden_size_per_layer_input"): [0, 1, 3],
    ("moe_intermediate_size",): [7, 33],
    ("num_kv_shared_layers",): [0, 1],
    ("feed_forward_proj",): ["relu", "gated-gelu", "gated-silu"],
    ("add_cross_attention", "is_decoder"): [False],
    ("is_encoder_decoder", "return_dict", "output_attentions", "scale_decoder_outputs"): [],
    ("is_gated_act", "qk_head_dim"): [],
}
UNLISTED = {
    "gemma4_text": ["global_head_dim", "num_global_key_value_heads"],
    "qwen3_5_text": ["full_attention_interval"],
    "t5": ["tie_word_embeddings"],
    "mistral": ["attention_bias", "mlp_bias"],  # which it ignores
    "phi3": ["head_dim"],
    "olmo2": ["head_dim"],
    "qwen2": ["head_dim", "attention_bias"],
    "qwen3_moe": ["head_dim"],
}
ALWAYS = {key for keys in list(CHOICES)[:3] for key in keys} | {"intermediate_size", "d_ff"}
ALWAYS |= {"intermediate_size_mlp", "num_experts_per_tok", "top_k_experts"}


def random_config(family, chance):
    """The keys come from transformers' class. Each optional one is absent a third of the time."""
    usual = transformers.AutoConfig.for_model(family).to_dict()
    choices = {key: values for keys, values in CHOICES.items() for key in keys}
    config = {"model_type": family, "pad_token_id": None}
    for key, value in (usual | dict.fromkeys(UNLISTED.get(family, []), False)).items():
        free = {bool: [False, True], int: range(40, 99)}.get(type(value), [])
        values = [] if key.endswith("_token_id") else choices.get(key, free)
        if values and (key in ALWAYS or value is None or chance.random() < 2 / 3):
            config[key] = chance.choice(values)
    if family == "gemma4_text" and config.get("num_kv_shared_layers"):
        # A block can only borrow from an earlier one of its kind.
        kinds = ["full_attention", "sliding_attention"] * 4
        config["layer_types"] = kinds[: config["num_hidden_layers"]]
    if family == "deepseek_v32" and config.get("q_lora_rank", 1) is None:
        config["q_lora_rank"] = 5  # Its indexer reads the narrowed queries.
    if family == "glm4_moe_lite":  # Its default, 20, does not divide the heads.
        config.setdefault("num_key_value_heads", config["num_attention_heads"])
    if family in ("deepseek_v32", "glm4_moe_lite") and chance.random() < 0.5:
        kinds = chance.choices(["dense", "sparse"], k=config["num_hidden_layers"])
        config["mlp_layer_types"] = kinds
    if family in ("deepseek_v3", "deepseek_v32"):  # Its default, 128, is more than the heads.
        config.setdefault("num_key_value_heads", config["num_attention_heads"])
    if config.get("n_shared_experts") == 0 and "mlp_bias" in config:
        config["mlp_bias"] = False  # transformers would keep the biases of no expert.
    return config


def assert_exact(config):
    count, expected = count_parameters(config), counts(config)
    assert {part: getattr(count, part) for part in expected} == expected
    reader = ConfigReader(config)
    assert reader.architecture() == ConfigReader(json.loads(json.dumps(reader.used))).architecture()


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("family", TEXT_ONLY)
def test_counts_are_exact(family, seed):
    config = random_config(family, random.Random(f"{family} {seed}"))
    assert_exact(config | {"architectures": [CLASSES[family]]})


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("family", MULTIMODAL)
def test_a_multimodal_model_counts_by_its_text_model(family, seed):
    """With seed 0 the text_config is bare, so that every size is a default."""
    chance, text = random.Random(f"{family} {seed}"), MULTIMODAL[family].family
    config = random_config(text, chance) if seed else {"model_type": text}
    outer = {"model_type": family, "architectures": [CLASSES[family]], "text_config": config}
    assert_exact(outer | {"tie_word_embeddings": chance.random() < 0.5})


def test_qwens_text_model_is_tied_by_default_alone_but_not_within_its_whole():
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 16}
    text = {"model_type": "qwen3_vl_moe_text", **sizes}
    whole = {"model_type": "qwen3_vl_moe", "architectures": [CLASSES["qwen3_vl_moe"]]}
    assert_exact(whole | {"text_config": text})
    assert (
        count_parameters(text).total
        == counts(text | {"architectures": ["Qwen3VLMoeTextModel"]})["total"]
    )
    assert transformers.AutoConfig.for_model(**text).tie_word_embeddings


@pytest.mark.parametrize(
    "family",
    [
        "olmo",
        "cohere2",
        "starcoder2",
        "opt",
        "distilbert",
        "bart",
        "recurrent_gemma",
        "ernie4_5_moe",
    ],
)
def test_the_size_given_for_an_unknown_family_is_that_of_its_ffn(family):
    config = transformers.AutoConfig.for_model(family)
    ffn = ffn_size(config.to_dict())
    with pytest.raises(ValueError, match=f"is unknown here.* {ffn.d:,} → {ffn.width:,} → "):
        count_parameters(config.to_dict())
    with torch.device("meta"):
        shapes = {p.shape for p in transformers.AutoModel.from_config(config).parameters()}
    assert (*[ffn.experts] * bool(ffn.experts), ffn.d, ffn.width) in shapes


@pytest.mark.parametrize(
    ("family", "name"),
    [
        (family, name)
        for family in ("bert", "roberta", "t5", "gpt2", "gpt_neox", "llama", "qwen3")
        for prefix in [type(transformers.AutoConfig.for_model(family)).__name__[: -len("Config")]]
        for ending in FAMILIES[family].heads
        if hasattr(transformers, name := prefix + ending)
    ],
)
def test_the_class_decides_the_head(family, name):
    config = random_config(family, random.Random(name)) | {"architectures": [name]}
    assert_exact(config | {"id2label": {"0": "a", "1": "b", "2": "c"}})


@pytest.mark.parametrize("family", [*TEXT_ONLY, *MULTIMODAL])
def test_a_printed_config_counts_as_the_file_that_it_came_from(family):
    chance = random.Random(family)
    if family in MULTIMODAL:
        text = random_config(MULTIMODAL[family].family, chance)
        config = {"model_type": family, "text_config": text, "tie_word_embeddings": True}
    else:
        config = random_config(family, chance)
        if family == "mt5":  # Printing it loses the key.
            config["tie_word_embeddings"] = True
    expected, built = count_parameters(config), transformers.AutoConfig.for_model(**config)
    for printed in (str(built), str(built.to_dict())):
        assert count_parameters(parse_config(printed)) == expected


@pytest.mark.parametrize("case", cases("parameters"), ids=lambda case: case["name"])
def test_the_reference_counts_are_transformers(case):
    config = {"architectures": [CLASSES[case["config"]["model_type"]]], **case["config"]}
    built = counts(config)
    assert all(case[part] == built[part] for part in ("total", "ffn", "active"))


BOOK_GPT = {"vocab_size": 99, "context_length": 9, "emb_dim": 12, "n_heads": 3, "n_layers": 2}


@pytest.mark.parametrize(
    ("model", "config"),
    [
        (ch04.GPTModel, BOOK_GPT | {"drop_rate": 0.1, "qkv_bias": False}),
        (ch04.GPTModel, BOOK_GPT | {"drop_rate": 0.1, "qkv_bias": True}),
        (llama3.Llama3Model, llama3.LLAMA32_CONFIG_1B),
        (qwen3.Qwen3Model, qwen3.QWEN_CONFIG_06_B),
        (qwen3.Qwen3Model, qwen3.QWEN_CONFIG_06_B | {"qk_norm": False, "head_dim": None}),
        (qwen3.Qwen3Model, qwen3.QWEN3_CONFIG_30B_A3B | {"n_layers": 2}),
    ],
)
def test_raschkas_dicts_count_as_his_classes_build_them(model, config):
    with torch.device("meta"):
        total = sum(parameter.numel() for parameter in model(config).parameters())
    assert count_parameters(config).total == total
    assert count_parameters(parse_config(f"CONFIG = {config}")).total == total
