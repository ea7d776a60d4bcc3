"""count_parameters against the models that transformers builds, on random configs."""

import random

import pytest
import torch
import transformers

from ffn_widget import count_parameters
from ffn_widget.core.families import FAMILIES


def random_config(family, chance):
    """Each optional key is absent half of the time. Some are keys that the family ignores."""
    heads = chance.choice([32, 64])
    sizes = [heads * chance.choice([4, 8]), chance.randint(1, 3), heads]
    names = ["hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size"]
    optional = {
        "vocab_size": chance.randint(50, 999),
        "tie_word_embeddings": chance.random() < 0.5,
        "attention_bias": chance.random() < 0.5,
        "mlp_bias": chance.random() < 0.5,
    }
    if family == "gpt2":
        names = ["n_embd", "n_layer", "n_head"]
        optional |= {"n_inner": chance.choice([None, 77]), "n_positions": chance.randint(8, 99)}
    else:
        sizes.append(chance.randint(8, 999))
    if FAMILIES[family].gated:
        optional |= {
            "num_key_value_heads": chance.choice([1, 4, 32]),
            "head_dim": chance.choice([2, 6, 16]),
            "num_local_experts": chance.randint(2, 5),
        }
    given = {key: value for key, value in optional.items() if chance.random() < 0.5}
    return dict(zip(names, sizes, strict=True)) | given


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("family", FAMILIES)
def test_counts_are_exact(family, seed):
    config = random_config(family, random.Random(f"{family} {seed}"))
    with torch.device("meta"):
        built = transformers.AutoConfig.for_model(family, **config)
        model = transformers.AutoModelForCausalLM.from_config(built)
    sizes = {name: parameter.numel() for name, parameter in model.named_parameters()}
    count = count_parameters({"model_type": family, **config})
    assert count.total == sum(sizes.values())
    assert count.ffn == sum(size for name, size in sizes.items() if ".mlp." in name)
    assert count.norms == sum(
        size for name, size in sizes.items() if "norm" in name or "ln_" in name
    )
