"""The families of models that can be counted, from assets/model_families.toml."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ffn_widget.common.resources import asset
from ffn_widget.models.configs import attention, ffn, outer_layers
from ffn_widget.models.configs.architecture import Sheet
from ffn_widget.models.configs.keys import Keys

Part = Callable[[Sheet, Keys], None]  # It writes some lines of the ledger.

_FILE = tomllib.loads(asset("model_families.toml"))
_MODULES = {"attention": attention, "ffn": ffn, "outer_layers": outer_layers}
_SHORTHANDS = {
    "sizes": "vocab_size hidden_size intermediate_size num_hidden_layers num_attention_heads",
    "key_heads": "num_key_value_heads head_dim",
    "experts": "num_experts num_experts_per_tok moe_intermediate_size",
}


def _heads(kind: str) -> dict[str, list[Part]]:
    heads = _FILE["heads"][kind].items()
    return {ending: [getattr(outer_layers, name) for name in parts] for ending, parts in heads}


@dataclass(frozen=True)
class Family:
    """A bias or a norm that is given as a string is switched by the key of that name."""

    defaults: Mapping[str, Any] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)
    activations: Mapping[str, str] = field(default_factory=dict)
    gated: bool = True
    qkv_bias: bool | str = False
    out_bias: bool | str = False
    ffn_bias: bool | str = False
    norm_bias: bool | str = False
    qk_norms: bool | str = False
    norms: int = 2  # in a block
    experts_in: Callable[[Keys, int], Iterable[int]] | None = None
    ffn: Part = ffn.plain
    attention: Part = attention.plain
    more: tuple[Part, ...] = (outer_layers.final_norm,)
    heads: Mapping[str, list[Part]] = field(default_factory=lambda: _heads("decoder"))


@dataclass(frozen=True)
class Multimodal:
    """A model that also takes pictures or sound. Its text_config describes its text model."""

    family: str  # that of a text_config that names none
    # This says whose tie_word_embeddings counts, if the config and its text_config both have one.
    tying: Literal["outer", "inner", "either"] = "outer"
    tied: bool | None = None  # where neither has one, if that is not the text family's default


def _function(name: str) -> Any:
    module, function = name.split(".")
    return getattr(_MODULES[module], function)


def _family(name: str) -> Family:
    entry = dict((_FILE["base"] | _FILE["family"] | _FILE["teaching"])[name])
    parent = _family(entry.pop("like")) if "like" in entry else Family()
    defaults = dict(entry.get("defaults", {}))
    for shorthand, keys in _SHORTHANDS.items():
        if shorthand in entry:
            defaults.update(zip(keys.split(), entry.pop(shorthand), strict=True))
    entry["defaults"] = {key: None if value == "null" else value for key, value in defaults.items()}
    for key, value in entry.items():
        if isinstance(value, dict):
            entry[key] = {**getattr(parent, key), **value}
        elif key in ("experts_in", "ffn", "attention"):
            entry[key] = _function(value)
        elif key == "more":
            entry[key] = tuple(map(_function, value))
        elif key == "heads":
            entry[key] = _heads(value)
    return replace(parent, **entry)


FAMILIES: dict[str, Family] = {name: _family(name) for name in _FILE["family"]}
TEACHING = {name: _family(name) for name in _FILE["teaching"]}
MULTIMODAL = {str(name): Multimodal(**entry) for name, entry in _FILE["multimodal"].items()}
RESTATED = {key: size for size, keys in _FILE["restated"].items() for key in keys}
