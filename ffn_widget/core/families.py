"""Read a Hugging Face config.json into the sizes that decide a model's parameters."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ffn_widget.core.activations import ActivationName
from ffn_widget.errors import InputError, quoted

MAX_CONFIG_BYTES = 100_000
MAX_SIZE = 10_000_000
MAX_BLOCKS = 10_000

ACTIVATION_NAMES: dict[str, ActivationName] = {
    "linear": "none",
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu_tanh",
    "gelu_fast": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "silu": "silu",
    "swish": "silu",
}
# These have weights of their own, which the count would miss.
_LEARNED_ACTIVATIONS = ("prelu", "xielu")


@dataclass(frozen=True)
class Architecture:
    family: str
    d: int
    width: int
    blocks: int
    heads: int
    kv_heads: int
    head_size: int
    vocabulary: int
    positions: int  # learned position rows; 0 where positions are rotations
    experts: int  # 0 where a block has one FFN and no router
    activation: str
    gated: bool
    tied: bool
    qkv_bias: bool
    out_bias: bool
    ffn_bias: bool
    norm_bias: bool
    norms: int  # in a block
    qk_norms: bool
    final_norm: bool = True


@dataclass(frozen=True)
class Family:
    """What a family fixes. A bias given as a string is switched by the key of that name."""

    # What transformers assumes for an absent key. None means: derive it from other keys.
    defaults: Mapping[str, Any]
    gated: bool = True
    qkv_bias: bool | str = False
    out_bias: bool | str = False
    ffn_bias: bool | str = False
    norm_bias: bool = False
    norms: int = 2
    qk_norms: bool = False
    # The family's own names for keys, and its own meanings of activation names.
    keys: Mapping[str, str] = field(default_factory=dict)
    activations: Mapping[str, str] = field(default_factory=dict)


def _defaults(
    vocabulary: int, kv_heads: int | None, head_dim: int | None, act: str, tied: bool, **more: Any
) -> dict[str, Any]:
    return {
        "vocab_size": vocabulary,
        "num_key_value_heads": kv_heads,
        "head_dim": head_dim,
        "hidden_act": act,
        "tie_word_embeddings": tied,
        **more,
    }


_SWITCHED: dict[str, Any] = {"qkv_bias": "attention_bias", "out_bias": "attention_bias"}
_CLASSIC: dict[str, Any] = {"gated": False, "ffn_bias": True, "norm_bias": True}

FAMILIES = {
    "gpt2": Family(
        {
            "vocab_size": 50257,
            "intermediate_size": None,
            "max_position_embeddings": 1024,
            "hidden_act": "gelu_new",
            "tie_word_embeddings": True,
        },
        qkv_bias=True,
        out_bias=True,
        keys={
            "hidden_size": "n_embd",
            "intermediate_size": "n_inner",
            "num_hidden_layers": "n_layer",
            "num_attention_heads": "n_head",
            "max_position_embeddings": "n_positions",
            "hidden_act": "activation_function",
        },
        **_CLASSIC,
    ),
    "gpt_neox": Family(
        {
            "vocab_size": 50432,
            "hidden_act": "gelu",
            "tie_word_embeddings": False,
            "attention_bias": True,
        },
        **_SWITCHED,
        **_CLASSIC,
    ),
    "llama": Family(_defaults(32000, None, None, "silu", False), ffn_bias="mlp_bias", **_SWITCHED),
    "mistral": Family(_defaults(32000, 8, None, "silu", False)),
    "mixtral": Family(
        _defaults(32000, 8, None, "silu", False, num_local_experts=8),
    ),
    "qwen2": Family(_defaults(151936, 32, None, "silu", False), qkv_bias=True),
    "qwen3": Family(_defaults(151936, 32, 128, "silu", False), qk_norms=True, **_SWITCHED),
    "gemma": Family(
        _defaults(256000, 16, 256, "gelu_pytorch_tanh", True),
        activations={"gelu": "gelu_pytorch_tanh"},
        **_SWITCHED,
    ),
    "gemma2": Family(
        _defaults(256000, 4, 256, "gelu_pytorch_tanh", True),
        norms=4,
        keys={"hidden_act": "hidden_activation"},
        **_SWITCHED,
    ),
}


def parse_config(source: str | bytes) -> dict[str, Any]:
    """The object in a config.json. Bytes may be UTF-8, with or without a mark, or UTF-16."""
    if len(source) > MAX_CONFIG_BYTES:
        raise InputError(f"A config may be at most {MAX_CONFIG_BYTES // 1000} KB.")
    try:
        config = json.loads(source.removeprefix("\ufeff") if isinstance(source, str) else source)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"The config is not valid JSON: {error.msg} ({where}).") from error
    except UnicodeDecodeError as error:
        raise InputError("The config is not text in UTF-8 or UTF-16.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("The config is nested too deeply, or has a number too long.") from error
    if not isinstance(config, dict):
        raise InputError("The config must be one JSON object, in { and }.")
    return config


class ConfigReader:
    """Checked values from a config. `used` collects the keys that were read."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        if not isinstance(config, Mapping):
            raise InputError(f"The config must be a dict, not {type(config).__name__}.")
        known = f"Known families: {', '.join(FAMILIES)}."
        name = config.get("model_type")
        if name is None:
            raise InputError(f"The config has no “model_type”. {known}")
        if not isinstance(name, str) or name not in FAMILIES:
            nested = " Its text_config is only a part of it." if "text_config" in config else ""
            raise InputError(f"The family {quoted(name)} is unknown here.{nested} {known}")
        self.name, self.family, self.config = name, FAMILIES[name], config
        self.used: dict[str, Any] = {"model_type": name}

    def _get(self, key: str) -> tuple[str, Any]:
        own = self.family.keys.get(key, key)
        # transformers lets a common name override the family's own, for these keys alone.
        if (
            self.name == "gpt2"
            and key in self.config
            and own not in ("n_inner", "activation_function")
        ):
            own = key
        if key == "num_local_experts" and "num_experts" in self.config:
            own = "num_experts"
        if own in self.config:
            self.used[own] = self.config[own]
        return own, self.config.get(own, self.family.defaults.get(key))

    def size(self, key: str, derived: int | None = None, most: int = MAX_SIZE) -> int:
        own, value = self._get(key)
        if value is None:
            if not derived:
                raise InputError(f"The config needs “{own}”, a whole number from 1 to {most:,}.")
            return derived
        if type(value) is not int or not 1 <= value <= most:
            raise InputError(
                f"“{own}” is {quoted(json.dumps(value, default=str))}, "
                f"but it must be a whole number from 1 to {most:,}."
            )
        return value

    def flag(self, key: bool | str) -> bool:
        if isinstance(key, bool):
            return key
        own, value = self._get(key)
        if own in self.config and not isinstance(value, bool):
            shown = quoted(json.dumps(value, default=str))
            raise InputError(f"“{own}” is {shown}, but it must be true or false.")
        return bool(value)

    def activation(self) -> str:
        own, name = self._get("hidden_act")
        name = self.family.defaults["hidden_act"] if name is None else name
        named = isinstance(name, str) and name.isidentifier() and len(name) <= 40
        if not named or name in _LEARNED_ACTIVATIONS:
            raise InputError(
                f"“{own}” is {quoted(name)}; it must name a fixed activation, like gelu."
            )
        name = self.family.activations.get(name, name)
        return ACTIVATION_NAMES.get(name, name)

    def architecture(self) -> Architecture:
        family, has = self.family, self.family.defaults.__contains__
        d, heads = self.size("hidden_size"), self.size("num_attention_heads")
        if d % heads and (not has("head_dim") or d < heads):
            raise InputError(f"A row of {d:,} numbers cannot be split among {heads:,} heads.")
        if self.name == "gpt2" and self.flag("add_cross_attention"):
            raise InputError("“add_cross_attention” is not supported.")
        return Architecture(
            family=self.name,
            d=d,
            width=self.size("intermediate_size", 4 * d if has("intermediate_size") else None),
            blocks=self.size("num_hidden_layers", most=MAX_BLOCKS),
            heads=heads,
            kv_heads=self.size("num_key_value_heads", heads) if family.gated else heads,
            head_size=self.size("head_dim", d // heads) if has("head_dim") else d // heads,
            vocabulary=self.size("vocab_size"),
            positions=self.size("max_position_embeddings") if has("max_position_embeddings") else 0,
            experts=self.size("num_local_experts") if has("num_local_experts") else 0,
            activation=self.activation(),
            gated=family.gated,
            tied=self.flag("tie_word_embeddings"),
            qkv_bias=self.flag(family.qkv_bias),
            out_bias=self.flag(family.out_bias),
            ffn_bias=self.flag(family.ffn_bias),
            norm_bias=family.norm_bias,
            norms=family.norms,
            qk_norms=family.qk_norms,
        )
