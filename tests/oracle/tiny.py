"""Makes tests/reference/tiny: random checkpoints, and what transformers computes with them.

Run it as `python -m tests.oracle.tiny`, in the environment that has PyTorch.
"""

import json

import tokenizers
import torch
import transformers
from transformers.activations import ACT2FN

from tests.helpers import ROOT, TINY

TEXTS = ["The capital of France is", "naïve café 🙂"]
EDITS = [{}, {"activation": "relu"}, {"activation": "none"}, {"silence": [1, 5]}]
SMALL = {
    "vocab_size": 300,
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
}
# Of its four angles, one is kept, one is blended and two are slowed.
LLAMA3 = {
    "rope_type": "llama3",
    "rope_theta": 50.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}


def expected(model, token_ids, block, edit):
    """The FFN's rows at `block`, and the next token's distribution, with hooks making the edit."""
    mlp = [module for name, module in model.named_modules() if name.endswith(".mlp")][block]
    name, down = {"gpt2": ("act", "c_proj"), "gpt_neox": ("act", "dense_4h_to_h")}.get(
        model.config.model_type, ("act_fn", "down_proj")
    )
    down = getattr(mlp, down)
    trained, seen = getattr(mlp, name), {}
    if "activation" in edit:
        setattr(mlp, name, ACT2FN[edit["activation"].replace("none", "linear")])

    def on_hidden(_, inputs):
        inputs[0][..., edit.get("silence", [])] = 0
        seen["hidden"] = inputs[0][0, -1].tolist()

    def on_output(_, inputs, output):
        seen.update(x=inputs[0][0, -1].tolist(), output=output[0, -1].tolist())

    hooks = [down.register_forward_pre_hook(on_hidden), mlp.register_forward_hook(on_output)]
    with torch.no_grad():
        seen["probabilities"] = model(torch.tensor([token_ids])).logits[0, -1].softmax(-1).tolist()
    for hook in hooks:
        hook.remove()
    setattr(mlp, name, trained)
    return {key: [float(f"{value:.6g}") for value in row] for key, row in seen.items()}


def main():
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train([str(ROOT / "assets/views/model/sentences.txt")], 300, show_progress=False)
    configs = {
        "gpt2": transformers.GPT2Config(
            vocab_size=300,
            n_embd=12,
            n_layer=3,
            n_head=3,
            n_positions=160,
            bos_token_id=0,
            eos_token_id=0,
        ),
        "llama": transformers.LlamaConfig(
            vocab_size=300,
            hidden_size=16,
            intermediate_size=24,
            num_hidden_layers=3,
            num_attention_heads=4,
            num_key_value_heads=2,
            head_dim=6,
            rope_parameters={"rope_type": "default", "rope_theta": 50.0},
        ),
        "neox": transformers.GPTNeoXConfig(**SMALL, rotary_pct=0.5, rotary_emb_base=50),
        "qwen2": transformers.Qwen2Config(**SMALL, num_key_value_heads=1, tie_word_embeddings=True),
        "qwen3": transformers.Qwen3Config(**SMALL, num_key_value_heads=1, head_dim=6),
        "llama3": transformers.LlamaConfig(**SMALL, rope_parameters=LLAMA3, attention_bias=True),
    }
    found = []
    torch.manual_seed(0)
    for name, config in configs.items():
        model = transformers.AutoModelForCausalLM.from_config(config)
        for parameter in model.parameters():
            torch.nn.init.normal_(parameter, std=0.5)
        if name == "llama":  # in bfloat16, and in shards
            model.bfloat16().save_pretrained(TINY / name, max_shard_size="20KB")
        else:
            model.to(torch.float32 if name == "gpt2" else torch.float16).save_pretrained(
                TINY / name
            )
        (TINY / name / "generation_config.json").unlink()
        tokenizer.save(str(TINY / name / "tokenizer.json"), pretty=False)
        model = transformers.AutoModelForCausalLM.from_pretrained(TINY / name, dtype=torch.float32)
        edits = EDITS if name in ("gpt2", "llama") else EDITS[2:]
        for text, edit in [(TEXTS[1], {}), *((TEXTS[0], edit) for edit in edits)]:
            token_ids = tokenizer.encode(text).ids
            case = {"model": name, "text": text, "block": 1, "edit": edit, "token_ids": token_ids}
            found.append(case | expected(model, token_ids, 1, edit))
    source = f"torch {torch.__version__}, transformers {transformers.__version__}"
    TINY.with_suffix(".json").write_text(json.dumps({"source": source, "cases": found}) + "\n")


if __name__ == "__main__":
    main()
