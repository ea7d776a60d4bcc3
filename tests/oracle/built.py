"""The parameters of the model that transformers builds from a config, part by part."""

import copy
import re

import torch
import transformers

OTHER_MEDIA = re.compile(r"vision|visual|audio|multi_?modal|mm_projector|image_newline")
FFN = re.compile(
    r"\.(mlp|feed_forward|experts|router|DenseReluDense|intermediate|\d+\.output\.dense)\."
)
NORM = re.compile(r"norm|\bln_", re.IGNORECASE)


def counts(config):
    """The config names its class in `architectures`. A multimodal one counts by its text model."""
    config = copy.deepcopy(config)
    untied_t5 = "t5" in config["model_type"] and config.get("tie_word_embeddings") is False
    config.pop("quantization_config", None)
    if config["model_type"] == "kimi_k2":  # Its checkpoints name DeepSeek's class.
        config["model_type"] = "deepseek_v3"
    built = transformers.AutoConfig.for_model(**config)
    with torch.device("meta"):
        model = getattr(transformers, config["architectures"][0])(built)
    sizes = {n: p.numel() for n, p in model.named_parameters() if not OTHER_MEDIA.search(n)}
    if untied_t5 and hasattr(model, "lm_head"):  # transformers ties it; the checkpoints do not.
        sizes["lm_head.weight"] = model.lm_head.weight.numel()
    total = active = sum(sizes.values())
    text = built.get_text_config()
    if routed := sum(size for name, size in sizes.items() if ".experts." in name):
        held = next(len(p) for name, p in model.named_parameters() if ".experts." in name)
        top = text.top_k_experts if "gemma4" in text.model_type else text.num_experts_per_tok
        active -= routed // held * (held - top)
    return {
        "total": total,
        "ffn": sum(size for name, size in sizes.items() if FFN.search(name)),
        "norms": sum(size for name, size in sizes.items() if NORM.search(name)),
        "active": active,
    }
