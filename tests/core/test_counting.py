import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ffn_widget import count_parameters
from ffn_widget.core.counting import gated_width_steps
from ffn_widget.core.families import ConfigReader, parse_config
from ffn_widget.errors import InputError
from tests.helpers import cases

GPT2 = cases("parameters")[0]["config"]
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
    assert (count.total, count.ffn) == (case["total"], case["ffn"])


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
        ({"model_type": "llava", "text_config": GPT2}, "llava"),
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
    ],
    ids=["broken", "list", "deep", "large"],
)
def test_a_bad_file_is_explained(text, named):
    with pytest.raises(InputError, match=named):
        parse_config(text)


@given(st.sampled_from(cases("parameters")), st.data())
def test_any_value_in_a_config_gives_a_count_or_a_message(case, data):
    keys = st.sampled_from([*case["config"], "head_dim", "hidden_act", "attention_bias"])
    config = case["config"] | data.draw(st.dictionaries(keys, JSON, min_size=1, max_size=2))
    try:
        count = count_parameters(config)
    except InputError as error:
        assert 20 < len(str(error)) < 300
    else:
        assert type(count.total) is int and 0 < count.ffn < count.total
