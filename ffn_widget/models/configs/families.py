"""Each family: its keys with transformers' defaults, and the parts that it is built from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ffn_widget.models.configs import attention, ffn, outer_layers
from ffn_widget.models.configs.keys import Keys


@dataclass(frozen=True)
class Family:
    """A field that is a string is switched by the key of that name."""

    defaults: Mapping[str, Any]
    names: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)
    gated: bool = True
    qkv_bias: bool | str = False
    out_bias: bool | str = False
    ffn_bias: bool | str = False
    norm_bias: bool | str = False
    qk_norms: bool | str = False
    norms: int = 2  # in a block
    experts_in: Callable[[Keys, int], Iterable[int]] | None = None
    ffn: outer_layers.Part = ffn.plain
    attention: outer_layers.Part = attention.plain
    more: tuple[outer_layers.Part, ...] = (outer_layers.final_norm,)
    heads: outer_layers.Heads = field(default_factory=outer_layers.DECODER_HEADS.copy)
    activations: Mapping[str, str] = field(default_factory=dict)  # its own meanings of names

    def but(self, defaults: Mapping[str, Any], **changes: Any) -> "Family":
        return replace(self, defaults={**self.defaults, **defaults}, **changes)

    def plus(self, part: outer_layers.Part) -> "Family":
        return replace(self, more=(*self.more, part))


def _sizes(vocabulary: int, d: int, width: int | None, blocks: int, heads: int, **more: Any) -> Any:
    sizes = {"vocab_size": vocabulary, "hidden_size": d, "intermediate_size": width}
    return sizes | {"num_hidden_layers": blocks, "num_attention_heads": heads} | more


def _heads(kv_heads: int | None, size: int | None = None) -> dict[str, Any]:
    return {"num_key_value_heads": kv_heads, "head_dim": size}


def _experts(held: int | None, top: int | None, width: int | None, **more: Any) -> dict[str, Any]:
    return {"num_experts": held, "num_experts_per_tok": top, "moe_intermediate_size": width, **more}


_TIED = {"tie_word_embeddings": True}
_SWITCH: dict[str, Any] = {"qkv_bias": "attention_bias", "out_bias": "attention_bias"}
_BIASES = ("qkv_bias", "out_bias", "ffn_bias", "norm_bias")

# The classic block has two matrices in the FFN, and a bias on everything.
_CLASSIC = Family({"hidden_act": "gelu", **_TIED}, gated=False).but(
    {}, **dict.fromkeys(_BIASES, True)
)
_GPT2 = _CLASSIC.but(
    _sizes(50257, 768, None, 12, 12, positions=1024, hidden_act="gelu_new"),
    names={
        "hidden_size": "hidden_size n_embd",
        "intermediate_size": "n_inner",
        "num_hidden_layers": "num_hidden_layers n_layer",
        "num_attention_heads": "num_attention_heads n_head",
        "positions": "max_position_embeddings n_positions",
        "hidden_act": "activation_function",
    },
)
_BERT = _CLASSIC.but(
    _sizes(30522, 768, 3072, 12, 12, positions=512, type_vocab_size=2),
    names={"positions": "max_position_embeddings"},
    fixed={"position_embedding_type": "absolute"},
    more=(outer_layers.first_norm,),
    heads=outer_layers.ENCODER_HEADS,
)
_T5 = Family(
    _sizes(32128, 512, 2048, 6, 8, head_dim=64, num_decoder_layers=None, **_TIED)
    | {"feed_forward_proj": "relu", "is_gated_act": None, "scale_decoder_outputs": None}
    | {"relative_attention_num_buckets": 32},
    names={
        "hidden_size": "hidden_size d_model",
        "intermediate_size": "d_ff",
        "num_hidden_layers": "num_hidden_layers num_layers",
        "num_attention_heads": "num_attention_heads num_heads",
        "head_dim": "head_dim d_kv",
    },
    attention=attention.encoder_and_decoder,
    more=(),
    heads=outer_layers.T5_HEADS,
)

# Today's block has a gated FFN, grouped queries, and few biases.
_GATED = Family({"hidden_act": "silu", "tie_word_embeddings": False, **_heads(None)})
_SWITCHED = _GATED.but({"attention_bias": False}, **_SWITCH)
_LLAMA = _SWITCHED.but(_sizes(32000, 4096, 11008, 32, 32, mlp_bias=False), ffn_bias="mlp_bias")
_MISTRAL = _GATED.but(_sizes(32000, 4096, 14336, 32, 32) | _heads(8))
_OLMO2 = _SWITCHED.but(_sizes(50304, 4096, 11008, 32, 32)).plus(attention.wide_norms)
_QWEN2 = _GATED.but(_sizes(151936, 4096, 22016, 32, 32) | _heads(32), qkv_bias=True)
_QWEN2_VL = _QWEN2.but(_sizes(152064, 8192, 29568, 80, 64) | _heads(8))
_QWEN3 = _SWITCHED.but(_sizes(151936, 4096, 22016, 32, 32) | _heads(32, 128), qk_norms=True)
_QWEN3_5 = _QWEN3.but(
    _sizes(248320, 4096, 12288, 32, 16, layer_types=None, full_attention_interval=4)
    | {"linear_num_key_heads": 16, "linear_key_head_dim": 128, "linear_conv_kernel_dim": 4}
    | {"linear_num_value_heads": 32, "linear_value_head_dim": 128, **_heads(4, 256)},
    fixed={"attn_output_gate": True},
    attention=attention.mostly_linear,
)
_GEMMA2 = _SWITCHED.but(
    _sizes(256000, 2304, 9216, 26, 8, hidden_act="gelu_pytorch_tanh", **_TIED) | _heads(4, 256),
    names={"hidden_act": "hidden_activation"},
    norms=4,
)

# These families are mixtures of experts.
_STEPS = {"decoder_sparse_step": 1, "mlp_only_layers": None}
_ONE_WIDTH = {"moe_intermediate_size": "intermediate_size"}
_MIXTRAL = _MISTRAL.but(
    _experts(8, 2, 14336),
    names={"num_experts": "num_experts num_local_experts", **_ONE_WIDTH},
    experts_in=ffn.every_block,
)
_QWEN3_MOE = _QWEN3.but(
    _sizes(151936, 2048, 6144, 24, 32) | _heads(4) | _experts(128, 8, 768, **_STEPS),
    names={"num_experts": "num_local_experts num_experts"},
    experts_in=ffn.at_steps,
)
_QWEN3_5_MOE = _QWEN3_5.but(
    _sizes(248320, 2048, None, 40, 16)
    | _heads(2, 256)
    | _experts(256, 8, 512, shared_expert_intermediate_size=512),
    experts_in=ffn.every_block,
).plus(ffn.shared_gate)
_DEEPSEEK = _SWITCHED.but(
    _sizes(129280, 7168, 18432, 61, 128)
    | _experts(256, 8, 2048, n_shared_experts=1, first_k_dense_replace=3),
    names={"num_experts": "num_local_experts n_routed_experts"},
    fixed={"moe_layer_freq": 1},
    experts_in=ffn.after_the_first,
)
_DEEPSEEK_V3 = _DEEPSEEK.but(
    {"q_lora_rank": 1536, "kv_lora_rank": 512, "qk_head_dim": None}
    | {"qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128},
    attention=attention.latent,
)

FAMILIES = {
    "bert": _BERT,
    "roberta": _BERT.but({"vocab_size": 50265}),
    "xlm-roberta": _BERT,
    "t5": _T5,
    "mt5": _T5.but(_sizes(250112, 512, 1024, 8, 6, feed_forward_proj="gated-gelu")),
    "gpt2": _GPT2,
    "gpt_neox": _CLASSIC.but(
        _sizes(50432, 6144, 24576, 44, 64, attention_bias=True, tie_word_embeddings=False),
        **_SWITCH,
    ),
    "gpt_oss": _MIXTRAL.but(
        _sizes(201088, 2880, 2880, 36, 64, attention_bias=True)
        | _heads(8, 64)
        | _experts(128, 4, 2880),
        ffn_bias=True,
        ffn=ffn.biased_experts,
        **_SWITCH,
    ).plus(attention.sinks),
    "llama": _LLAMA,
    "llama4_text": _SWITCHED.but(
        _sizes(202048, 5120, 16384, 48, 40, use_qk_norm=True)  # That norm has no weights.
        | _heads(8, 128)
        | _experts(16, 1, 8192, decoder_sparse_step=1, moe_layers=None),
        names={
            "num_experts": "num_local_experts",
            "intermediate_size": "intermediate_size_mlp",
            "decoder_sparse_step": "interleave_moe_layer_step",
            **_ONE_WIDTH,
        },
        fixed={"n_shared_experts": 1},
        experts_in=ffn.at_steps,
    ),
    "smollm3": _LLAMA.but(_sizes(128256, 2048, 11008, 36, 16, **_TIED) | _heads(4)),
    "mistral": _MISTRAL,
    "ministral": _MISTRAL,
    "ministral3": _MISTRAL.but(_sizes(131072, 4096, 14336, 34, 32) | _heads(8, 128)),
    "mixtral": _MIXTRAL,
    "phi3": _GATED.but(_sizes(32064, 3072, 8192, 32, 32)),
    "olmo2": _OLMO2,
    "olmo3": _OLMO2,
    "qwen2": _QWEN2,
    "qwen2_moe": _QWEN2.but(
        _sizes(151936, 2048, 5632, 24, 16, qkv_bias=True)
        | _heads(16)
        | _experts(60, 4, 1408, shared_expert_intermediate_size=5632, **_STEPS),
        qkv_bias="qkv_bias",
        experts_in=ffn.at_steps,
    ).plus(ffn.shared_gate),
    "qwen2_vl_text": _QWEN2_VL,
    "qwen2_5_vl_text": _QWEN2_VL,
    "qwen3": _QWEN3,
    "qwen3_moe": _QWEN3_MOE,
    "qwen3_vl_text": _QWEN3,
    "qwen3_vl_moe_text": _QWEN3_MOE.but(
        _sizes(151936, 2048, 5632, 24, 16) | _heads(16) | _experts(60, 4, 1408) | _TIED
    ),
    "qwen3_next": _QWEN3_5_MOE.but(
        _sizes(151936, 2048, 5632, 48, 16) | _experts(512, 10, 512, **_STEPS),
        experts_in=ffn.at_steps,
    ),
    "qwen3_5_text": _QWEN3_5,
    "qwen3_5_moe_text": _QWEN3_5_MOE,
    "gemma": _SWITCHED.but(
        _sizes(256000, 3072, 24576, 28, 16, hidden_act="gelu", **_TIED) | _heads(16, 256),
        activations={"gelu": "gelu_pytorch_tanh"},
    ),
    "gemma2": _GEMMA2,
    "gemma3_text": _GEMMA2.but({"vocab_size": 262208}, qk_norms=True),
    "gemma4_text": _GEMMA2.but(
        _sizes(262144, 2304, 9216, 30, 8, layer_types=None, per_layer_config=None)
        | {"global_head_dim": 512, "num_global_key_value_heads": None, "attention_k_eq_v": False}
        | {"hidden_size_per_layer_input": 256, "vocab_size_per_layer_input": 262144}
        | {"num_kv_shared_layers": 0, "use_double_wide_mlp": False}
        | _experts(None, None, None, enable_moe_block=False),
        names={**_GEMMA2.names, "num_experts_per_tok": "top_k_experts"},
        qk_norms=True,
        experts_in=ffn.if_enabled,
        ffn=ffn.beside_experts,
        attention=attention.local_and_global,
    ).plus(outer_layers.block_embeddings),
    "deepseek_v2": _DEEPSEEK_V3.but(
        _sizes(102400, 4096, 11008, 32, 32, mlp_bias=False)
        | _experts(64, None, 1407, n_shared_experts=2, first_k_dense_replace=0),
        names={"num_experts": "num_experts n_routed_experts"},
        ffn_bias="mlp_bias",
    ),
    "deepseek_v3": _DEEPSEEK_V3,
    "deepseek_v32": _DEEPSEEK_V3.but(
        {"index_n_heads": 64, "index_head_dim": 128, "mlp_layer_types": None, "layer_types": None},
        names={"num_experts": "num_experts num_local_experts n_routed_experts"},
    ).plus(attention.indexer),
    "kimi_k2": _DEEPSEEK_V3,
    "glm4_moe": _DEEPSEEK.but(
        _sizes(151552, 4096, 10944, 46, 96, use_qk_norm=False)
        | _heads(8)
        | _experts(128, 8, 1408, first_k_dense_replace=1),
        out_bias=False,
        qk_norms="use_qk_norm",
    ),
    "glm4_moe_lite": _DEEPSEEK_V3.but(
        _sizes(154880, 2048, 10240, 47, 20, mlp_layer_types=None, first_k_dense_replace=1)
        | {"q_lora_rank": 768, "qk_nope_head_dim": 192, "v_head_dim": 256}
        | _experts(64, 4, 1536),
        names={**_DEEPSEEK.names, "qk_rope_head_dim": "head_dim qk_rope_head_dim"},
    ),
    "minimax_m2": _MIXTRAL.but(
        _sizes(200064, 3072, 1536, 62, 48, mlp_intermediate_size=None)  # No block has that FFN.
        | _heads(8, 128)
        | _experts(256, 8, 1536),
        # The routing bias is a buffer, as DeepSeek's is.
        fixed={"use_qk_norm": True, "qk_norm_type": "per_layer", "use_routing_bias": True},
    ).plus(attention.wide_norms),
}


@dataclass(frozen=True)
class Multimodal:
    """A model that also takes pictures or sound. Its text_config describes its text model."""

    text: str  # the family of a text_config that names none
    # This says whose tie_word_embeddings counts, if the config and its text_config both have one.
    tying: Literal["outer", "inner", "either"] = "outer"
    tied: bool | None = None  # where neither has one, if that is not the text family's default


MULTIMODAL = {
    "gemma3": Multimodal("gemma3_text"),
    "gemma4": Multimodal("gemma4_text"),
    "paligemma": Multimodal("gemma"),
    "kimi_k25": Multimodal("deepseek_v3"),
    "llama4": Multimodal("llama4_text", "inner"),
    "llava": Multimodal("llama", "either"),
    "llava_next": Multimodal("llama"),
    "llava_onevision": Multimodal("qwen2", "either"),
    "mistral3": Multimodal("mistral"),
    "qwen2_vl": Multimodal("qwen2_vl_text", "either"),
    "qwen2_5_vl": Multimodal("qwen2_5_vl_text", "either"),
    "qwen3_vl": Multimodal("qwen3_vl_text"),
    "qwen3_vl_moe": Multimodal("qwen3_vl_moe_text", tied=False),
    "qwen3_5": Multimodal("qwen3_5_text"),
    "qwen3_5_moe": Multimodal("qwen3_5_moe_text"),
}

# Teaching code has no model_type, and no key for tying: its classes decide.
_BOOK_SIZES = dict.fromkeys(("vocab_size", "hidden_size", "num_hidden_layers"))
_BOOK_NAMES = {
    "hidden_size": "emb_dim",
    "intermediate_size": "hidden_dim",
    "num_hidden_layers": "n_layers",
    "num_attention_heads": "n_heads",
    "num_key_value_heads": "n_kv_groups",
    "moe_intermediate_size": "moe_hidden_dim moe_intermediate_size",
    "positions": "context_length",
}
_BOOK_LLAMA = Family(
    {**_BOOK_SIZES, "num_attention_heads": None, "intermediate_size": 0, **_heads(None)},
    _BOOK_NAMES,
    fixed={"hidden_act": "silu"},
)
TEACHING = {
    "Raschka’s GPT": replace(
        _GPT2,
        defaults={**_BOOK_SIZES, "num_attention_heads": None, "positions": None, "qkv_bias": False},
        names=_BOOK_NAMES,
        fixed={"hidden_act": "gelu_new"},
        qkv_bias="qkv_bias",
    ),
    "Raschka’s Llama": _BOOK_LLAMA,
    "Raschka’s Qwen3": _BOOK_LLAMA.but(
        _experts(0, None, None, qk_norm=False), qk_norms="qk_norm", experts_in=ffn.at_steps
    ),
    "nanoGPT": replace(
        _GPT2,
        defaults=_sizes(50304, 768, None, 12, 12, positions=1024, bias=True),
        names={**_GPT2.names, "positions": "block_size"},
        fixed={"hidden_act": "gelu", **_TIED},
    ).but({}, **dict.fromkeys(_BIASES, "bias")),
}
