import json
import re
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ffn_widget import count_parameters
from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_
from ffn_widget.core.widths import gated_width_steps
from ffn_widget.models.configs import ConfigReader, parse_config
from ffn_widget.models.configs.architecture import SIZE_NAMES
from ffn_widget.models.configs.families import FAMILIES, MULTIMODAL
from tests.helpers import ROOT, cases

CASES = {case["name"]: case for case in cases("parameters")}
GPT2, LLAMA, QWEN, DEEPSEEK, BERT, GEMMA4, VL = (
    CASES[name]["config"]
    for name in (
        *("GPT-2 124M", "Llama 3 8B", "Qwen3 30B-A3B", "DeepSeek-V3", "BERT base"),
        *("Gemma 4 26B-A4B", "Qwen2.5-VL 3B"),
    )
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@pytest.mark.parametrize("case", cases("parameters"), ids=lambda case: case["name"])
def test_counts_match_transformers(case):
    count = count_parameters(case["config"])
    assert (count.total, count.ffn, count.active) == (case["total"], case["ffn"], case["active"])


@pytest.mark.parametrize(
    ("d", "multiplier", "multiple", "width"),
    [(576, 1, 256, 1536), (4096, 1, 256, 11008), (4096, 1.3, 1024, 14336)],
)
def test_the_width_rule_gives_published_widths(d, multiplier, multiple, width):
    assert gated_width_steps(d, multiplier, multiple)[-1] == width


def test_gemmas_gelu_is_the_gated_tanh_form():
    sizes = {
        "hidden_size": 8,
        "intermediate_size": 20,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    config = {"model_type": "gemma", "hidden_act": "gelu", **sizes}
    assert ConfigReader(config).architecture().activation == "gelu_tanh"
    assert count_parameters(config).ffn == 3 * 8 * 20


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({**GPT2, "model_type": "mamba"}, "mamba"),
        ({**GPT2, "model_type": "qwen3moo"}, "qwen3_moe"),
        ({"model_type": "idefics", "text_config": LLAMA}, "idefics.*text_config alone"),
        ({"model_type": "llava", "text_config": {"model_type": "mamba"}}, "mamba"),
        ({"model_type": "llava"}, "hidden_size"),
        ({**QWEN, "model_type": "qwen3", "intermediate_size": 6144}, "num_experts"),
        ({**QWEN, "num_experts_per_tok": 129}, "num_experts_per_tok.*128"),
        ({**QWEN, "shared_expert_intermediate_size": 512}, "shared_expert_intermediate_size"),
        ({**GPT2, "block_size": 256}, "block_size"),
        ({**GPT2, "bias": False}, "bias"),
        ({**GPT2, "add_cross_attention": True}, "add_cross_attention"),
        ({**LLAMA, "num_key_value_heads": 5}, "32 heads.*5 key heads"),
        ({**LLAMA, "num_key_value_head": 4}, "num_key_value_head”"),
        ({**LLAMA, "kv_lora_rank": 512}, "kv_lora_rank"),
        ({**LLAMA, "use_qk_norm": True}, "use_qk_norm"),
        ({**LLAMA, "layer_types": ["mamba"] * 32}, "layer_types"),
        ({**LLAMA, "architectures": ["LlamaForCausalLMEagle3"]}, "architectures"),
        ({**LLAMA, "architectures": ["HomemadeForCausalLM"]}, "architectures"),
        ({**DEEPSEEK, "moe_layer_freq": 2}, "moe_layer_freq"),
        ({**DEEPSEEK, "index_n_heads": 64}, "index_n_heads"),
        ({**BERT, "position_embedding_type": "relative_key"}, "position_embedding_type"),
        ({**GEMMA4, "num_hidden_layers": 2}, "num_hidden_layers"),
        ({**LLAMA, "numExperts": 8}, "numExperts"),
        ({**LLAMA, "num_codebooks": 4}, "num_codebooks"),
        ({**LLAMA, "hidden_size": "4096"}, "without quotes"),
        ({"vocab_size": 9, "context_length": 9, "drop_rate": 0.0}, "emb_dim”, a whole"),
        ({"n_embd": 768, "n_head": 6, "n_kv_head": 2}, "n_kv_head"),
        ({"emb_dim": 768, "n_heads": 12, "n_layers": 12, "context_length": 9}, "vocab_size"),
        ({"text_config": GPT2}, "model_type"),
        ({"model_type": "llama"}, "hidden_size"),
        ({**GPT2, "n_embd": -768}, "n_embd"),
        ({**GPT2, "n_embd": True}, "n_embd"),
        ({**GPT2, "n_head": 7}, "7 heads"),
        ({**GPT2, "n_layer": 10_001}, "n_layer"),
        ({**GPT2, "vocab_size": 10_000_001}, "vocab_size"),
        ({**GPT2, "tie_word_embeddings": "false"}, "tie_word_embeddings"),
    ],
)
def test_what_cannot_be_counted_is_named(config, named):
    with pytest.raises(InputError, match=named):
        count_parameters(config)


@pytest.mark.parametrize(
    "more",
    [
        {"block_size": 1024, "bias": True, "num_key_value_heads": 12, "n_ctx": 512},
        {"num_experts": 0, "q_lora_rank": None, "add_cross_attention": False},
        {"chunk_size_feed_forward": 8, "no_repeat_ngram_size": 3, "hidden_dropout_prob": 0.1},
        {"num_beams": 4, "output_hidden_states": True, "nope_layer_interval": 4},
    ],
)
def test_keys_that_agree_or_size_nothing_are_no_obstacle(more):
    assert count_parameters(GPT2 | more).total == 124_439_808


@pytest.mark.parametrize(
    ("config", "note"),
    [
        (VL, "Only the text model"),
        (DEEPSEEK, "further tokens is left out"),
        (
            CASES["Mistral 7B"]["config"] | {"attention_bias": True},
            "“attention_bias” has no effect",
        ),
        (BERT | {"architectures": ["BertModel"]}, "BertModel"),
        ({"n_embd": 384, "n_head": 6}, "50,304"),
    ],
)
def test_what_is_left_out_or_assumed_is_said(config, note):
    reader = ConfigReader(config)
    assert note in " ".join(reader.architecture().notes)
    assert ConfigReader(reader.used).architecture() == reader.architecture()


BOOK = """GPT_CONFIG_124M = {
    "vocab_size": 50_257,  # tokens
    "context_length": 1024, "emb_dim": 768, "n_heads": 12, "n_layers": 12,
    "drop_rate": 0.1, "qkv_bias": False, "dtype": torch.bfloat16,
}"""
NANO_CLASS = """
@dataclass
class GPTConfig:
    block_size: int = 1024
    vocab_size: int = 50304 # padded
    n_embd: int = 768
    bias: bool = True
"""
PRETTY = json.dumps(GPT2 | {"use_cache": True}, indent=2)
PASTED = {
    "printed": (f"GPT2Config {PRETTY}\n", 124_439_808),
    "fenced": (f"My config:\r\n```json\r\n{PRETTY}\r\n```\r\n", 124_439_808),
    "dict": (str(GPT2 | {"use_cache": True, "n_inner": None}), 124_439_808),
    "NumPy": ("dict(n_embd=np.int64(768), n_head=12, bias=np.False_)", 124_373_760),
    "call": ("config = GPT2Config(n_embd=768, n_layer=12, n_head=12)", 124_439_808),
    "commented": ("// saved 2024-01-05\n" + PRETTY.replace(",", ", // a size"), 124_439_808),
    "last comma": (PRETTY.replace("true", "true,"), 124_439_808),
    "from a page": (PRETTY.replace(" ", "\xa0").replace('"gpt2"', "“gpt2”"), 124_439_808),
    "book": (BOOK, 163_009_536),
    "book, indented": (textwrap.indent(BOOK, "    "), 163_009_536),
    "book, with biases": (BOOK.replace("False", "True"), 163_037_184),
    "book, Llama 3.2 1B": (
        "dict(vocab_size=128_256, context_length=131_072, emb_dim=2048, n_heads=32, n_layers=16,"
        " hidden_dim=8192, n_kv_groups=8, rope_base=500_000.0)",
        1_498_482_688,
    ),
    "nano class": (NANO_CLASS, 124_475_904),
    "nano dict": ("dict(n_layer=12, n_head=12, n_embd=768),  # 124M", 124_475_904),
    "nano file": ("out_dir = 'out'\nbatch_size = 12\nn_embd = 768\nbias = False", 124_373_760),
}


@pytest.mark.parametrize(("text", "total"), PASTED.values(), ids=PASTED)
def test_a_config_is_read_as_it_stands_in_code(text, total):
    assert count_parameters(parse_config(text)).total == total


def test_a_further_size_in_the_books_dict_means_another_class():
    with pytest.raises(InputError, match="hidden_dim"):
        count_parameters(parse_config(BOOK) | {"hidden_dim": 3072})


def test_pasted_python_is_never_run(tmp_path):
    text = f"dict(n_embd=open({str(tmp_path / 'ran')!r}, 'w').write('x'))"
    with pytest.raises(InputError, match="n_embd"):
        count_parameters(parse_config(text))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_config_opens_however_it_was_saved(encoding):
    assert parse_config(json.dumps(GPT2, indent=2).replace("\n", "\r\n").encode(encoding)) == GPT2


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"a": 1,\n oops}', "line 2"),
        ("[1]", "object"),
        ("[" * 50_000, "nested"),
        (" " * 100_001, "100 KB"),
        (" \n", "empty"),
        ("```json\n```", "empty"),
        ("Qwen/Qwen3-30B-A3B", "“Qwen/Qwen3-30B-A3B” is a name.*ffn-widget params"),
        ("https://huggingface.co/Qwen/Qwen3-8B/blob/main/config.json", "“Qwen/Qwen3-8B”"),
        (f"{BOOK}\n{BOOK}", "more than one"),
        (f"{BOOK}\nGPT_CONFIG_124M['emb_dim'] = 8", "Line 6"),
        ("{**BASE, 'emb_dim': 8}", "written out"),
        (BOOK[:-1], "never closed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_explained(text, named):
    with pytest.raises(InputError, match=named):
        parse_config(text)


@given(st.sampled_from(cases("parameters")), st.data())
def test_any_value_in_a_config_gives_a_count_or_a_message(case, data):
    config, inner = case["config"], case["config"].get("text_config")
    more = ["head_dim", "hidden_act", "attention_bias", "layer_types", "per_layer_config"]
    keys = st.sampled_from([*config, *(inner or ()), *more, "architectures"])
    changes = data.draw(st.dictionaries(keys, JSON, min_size=1, max_size=2))
    nested = inner and data.draw(st.booleans())
    config = config | ({"text_config": inner | changes} if nested else changes)
    try:
        count = count_parameters(config)
    except InputError as error:
        assert 20 < len(str(error)) < 350
    else:
        assert type(count.total) is int and 0 < count.ffn < count.total >= count.active


def test_numpys_numbers_count_as_pythons():
    config = GPT2 | {"n_embd": np.int64(768), "n_layer": np.uint8(12), "bias": np.True_}
    assert count_parameters(config).total == 124_439_808
    dense = QWEN | {"intermediate_size": 6144, "mlp_only_layers": [0, 1]}
    assert count_parameters(dense | {"mlp_only_layers": np.arange(2)}) == count_parameters(dense)


@pytest.mark.parametrize(
    ("config", "said"),
    [
        (LLAMA, "one FFN is 4,096 → 14,336 → 4,096. That is 117,440,512 weights, or 176,160,768"),
        (LLAMA | {"hidden_act": "swiglu"}, "gated, so it has 176,160,768 weights"),
        (QWEN, "each of 128 experts is 2,048 → 768 → 2,048"),
        (GPT2, "would need one whole number as “intermediate_size”"),
        (LLAMA | {"intermediate_size": [8, 16]}, "would need one whole number"),
        (
            LLAMA | {"num_local_experts": 8},
            "would need one whole number as “moe_intermediate_size”",
        ),
        (LLAMA | {"block_auto_adjust_ff_dim": True}, "may depend on “block_auto_adjust_ff_dim”"),
        ({"hidden_size": 768, "intermediate_size": 1536}, "“num_attention_heads”"),
    ],
    ids=range(8),
)
def test_an_unknown_family_gets_its_ffns_size_or_what_is_missing(config, said):
    with pytest.raises(InputError, match=f"its total is not counted.*{said}"):
        count_parameters(config | {"model_type": "novel"})


def test_the_docs_name_every_family():
    page = (ROOT / "docs/counting.md").read_text(encoding="utf-8")
    names = [name for name in (*FAMILIES, *MULTIMODAL) if not name.endswith("_text")]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("family", FAMILIES)
def test_every_word_of_a_ledger_is_marked_for_translation(family):
    text = (
        {"model_type": family, "num_experts_per_tok": 2}
        if "v2" in family
        else {"model_type": family}
    )
    for entry in ConfigReader({"model_type": "llava", "text_config": text}).architecture().ledger:
        assert all(isinstance(label, N_) for label in entry.labels), entry
        assert set(re.findall("[a-z][a-z ]*[a-z]", entry.formula)) <= set(SIZE_NAMES)
