"""Whole distributions of the real models, beside transformers."""

import pytest
import torch
import transformers
from numpy.testing import assert_allclose

from ffn_widget import load_model


@pytest.mark.parametrize(
    "source",
    [
        "openai-community/gpt2",
        "distilbert/distilgpt2",
        "HuggingFaceTB/SmolLM2-135M",
        "EleutherAI/pythia-70m",
    ],
)
def test_a_long_prompt_matches_transformers(source):
    text = "In 1905, a clerk in Bern wrote four papers. " * 7 + "The last one was about"
    token_ids = transformers.AutoTokenizer.from_pretrained(source)(text).input_ids
    theirs = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    run = load_model(source).run(text, add_special_tokens=True)
    assert run.token_ids == token_ids
    with torch.no_grad():
        expected = theirs(torch.tensor([token_ids])).logits[0, -1].softmax(-1)
    assert_allclose(run.probabilities, expected, atol=1e-4)
