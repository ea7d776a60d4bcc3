"""Find a config's family, and read its architecture."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_, _, grouped
from ffn_widget.core.activations import ActivationName
from ffn_widget.models.configs import extra_keys, outer_layers, unknown_family
from ffn_widget.models.configs.architecture import Architecture, Sheet
from ffn_widget.models.configs.attention import check_groups
from ffn_widget.models.configs.families import FAMILIES, MULTIMODAL, TEACHING
from ffn_widget.models.configs.ffn import beside_experts, read_experts
from ffn_widget.models.configs.keys import MAX_BLOCKS, Keys, as_json, shown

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
# A whole config must give these. A text_config leaves out whatever equals the default.
_REQUIRED = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
_TYING = "tie_word_embeddings"


def _letters(name: str) -> str:
    """What a model_type and the names of its classes have in common."""
    return re.sub(r"[-_]", "", name.lower())


_BY_LETTERS = {_letters(name): name for name in (*FAMILIES, *MULTIMODAL)}


def _family_name(config: Mapping[str, Any]) -> str:
    name = config.get("model_type")
    if name is None:
        if "emb_dim" in config or {"context_length", "drop_rate"} <= config.keys():
            if "qk_norm" in config:
                return "Raschka’s Qwen3"
            is_llama = "hidden_dim" in config and "qkv_bias" not in config
            return "Raschka’s Llama" if is_llama else "Raschka’s GPT"
        is_transformers = "n_ctx" in config or "n_positions" in config
        if ("n_embd" in config or "block_size" in config) and not is_transformers:
            return "nanoGPT"
        raise InputError(
            _(
                "The config has no “model_type”, such as llama, and it is not one of Raschka’s "
                "(with “emb_dim”) or nanoGPT’s (with “n_embd”)."
            )
        )
    if known := _BY_LETTERS.get(_letters(str(name))):
        return known
    text = config.get("text_config")
    if isinstance(text, Mapping) and str(text.get("model_type")) in FAMILIES:
        advice = _("To count its text model, give its text_config alone.")
    else:
        near = difflib.get_close_matches(str(name)[:40], _BY_LETTERS.values(), n=3, cutoff=0)
        advice = _("The nearest known names are %(names)s.", names=", ".join(near))
    raise unknown_family.refusal(name, config, advice)


class ConfigReader:
    """The architecture that a config describes. Of a multimodal model, that is its text model."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        if not isinstance(config, Mapping):
            raise InputError(f"The config must be a dict, not {type(config).__name__}.")
        config = as_json(config)
        self.name = text_name = _family_name(config)
        self._outer, self._multimodal = config, MULTIMODAL.get(self.name)
        self._nested = bool(self._multimodal) and config.get("text_config") is not None
        text = config["text_config"] if self._nested else config
        if not isinstance(text, Mapping):
            raise InputError(
                _("“text_config” is %(value)s, but it must be a config, in { }.", value=shown(text))
            )
        if self._multimodal:
            named = _family_name(text) if text.get("model_type") else self.name
            text_name = named if named in FAMILIES else self._multimodal.family
        self._text_name, self._family = text_name, (FAMILIES | TEACHING)[text_name]
        family = self._family
        defaults = {**family.defaults, "num_labels": None}
        required = () if self._nested or self.name == "nanoGPT" else _REQUIRED
        self._keys = Keys(text, defaults, family.names, family.fixed, required)

    @property
    def used(self) -> dict[str, Any]:
        """The least config that gives the same architecture, once that has been read."""
        named = {} if self.name in TEACHING else {"model_type": self.name}
        if not self._nested:
            return named | self._keys.used
        tying = {_TYING: self._outer[_TYING]} if _TYING in self._outer else {}
        return named | tying | {"text_config": {"model_type": self._text_name, **self._keys.used}}

    def architecture(self, **changes: Any) -> Architecture:
        """`changes` replace fields, such as `tied`, before the ledger is written."""
        keys, family = self._keys, self._family
        keys.notes.clear()
        head = self._head()
        a = self._sizes(head)
        extra_keys.check(keys, a, bool(self._multimodal), self.name in TEACHING)
        self._check_outer_keys()
        if head is None:
            raise InputError(
                _(
                    "“architectures” is %(value)s: a class whose layers are unknown here. Remove "
                    "that key to count the usual %(family)s model.",
                    value=shown(keys.config["architectures"]),
                    family=self.name,
                )
            )
        sheet = Sheet.of(replace(a, **changes))
        sheet.add_norms(N_("in the block"), family.norms)
        for part in (family.ffn, family.attention, outer_layers.embeddings, *family.more):
            part(sheet, keys)
        for part in family.heads[head]:
            part(sheet, keys)
        return replace(sheet.a, ledger=tuple(sheet.entries), notes=(*self._notes(), *keys.notes))

    def _sizes(self, head: str | None) -> Architecture:
        keys, family, has = self._keys, self._family, self._family.defaults.__contains__
        d, heads = keys.size("hidden_size"), keys.size("num_attention_heads")
        if d % heads and not (has("head_dim") and (d > heads or keys.get("head_dim"))):
            raise InputError(
                _(
                    "A row of %(d)s numbers cannot be split among %(heads)s heads.",
                    d=grouped(d),
                    heads=grouped(heads),
                )
            )
        blocks = keys.size("num_hidden_layers", most=MAX_BLOCKS)
        if has("num_decoder_layers") and head != "EncoderModel":
            blocks += keys.size("num_decoder_layers", blocks, most=MAX_BLOCKS)
        routed = frozenset(family.experts_in(keys, blocks) if family.experts_in else ())
        dense = len(routed) < blocks or family.ffn is beside_experts
        usual_width = 4 * d if family.defaults.get("intermediate_size") is None else None
        activation, gated = self._activation()
        return Architecture(
            family=self.name,
            d=d,
            width=keys.size("intermediate_size", usual_width) if dense else 0,
            blocks=blocks,
            heads=heads,
            kv_heads=self._kv_heads(heads),
            head_size=keys.size("head_dim", d // heads),
            vocabulary=keys.size("vocab_size"),
            positions=keys.size("positions") if has("positions") else 0,
            experts=read_experts(keys, routed),
            activation=activation,
            gated=gated,
            tied=self._tied(),
            qkv_bias=keys.flag(family.qkv_bias),
            out_bias=keys.flag(family.out_bias),
            ffn_bias=keys.flag(family.ffn_bias),
            norm_bias=keys.flag(family.norm_bias),
            qk_norms=keys.flag(family.qk_norms),
            text_only=bool(self._multimodal),
        )

    def _kv_heads(self, heads: int) -> int:
        keys = self._keys
        name, kv_heads = keys.name("num_key_value_heads"), keys.size("num_key_value_heads", heads)
        if name in keys.config:
            return check_groups(heads, kv_heads, name)
        if heads % kv_heads:
            keys.notes.append(
                _(
                    "With no “%(key)s”, it takes %(count)s, which cannot run.",
                    key=name,
                    count=kv_heads,
                )
            )
        return kv_heads

    def _activation(self) -> tuple[str, bool]:
        """Its name, and whether it gates. T5 says both in one key, as in gated-gelu."""
        keys, gated = self._keys, self._family.gated
        key = "feed_forward_proj" if "feed_forward_proj" in keys.defaults else "hidden_act"
        name: Any = keys.defaults.get(key) if keys.get(key) is None else keys.get(key)
        if key == "feed_forward_proj" and isinstance(name, str):
            said = keys.get("is_gated_act") is not None
            gated = keys.flag("is_gated_act") if said else name.startswith("gated-")
            name = "gelu_new" if name == "gated-gelu" else name.removeprefix("gated-")
        named = isinstance(name, str) and name.isidentifier() and len(name) <= 40
        if not named or name in _LEARNED_ACTIVATIONS:
            raise keys.refusal(key, _("the name of a fixed activation, like gelu"))
        name = self._family.activations.get(name, name)
        return ACTIVATION_NAMES.get(name, name), gated

    def _tied(self) -> bool:
        inner = self._keys.flag(_TYING)
        # transformers 5 saves every T5 as tied. This key recalls that the checkpoint is not.
        if self._keys.get("scale_decoder_outputs") is False:
            return False
        if not self._multimodal:
            return inner
        if not self._nested or self._outer.get(_TYING) is None:
            usual = self._multimodal.tied
            return inner if usual is None or _TYING in self._keys.config else usual
        outer = Keys(self._outer, {_TYING: None}, {}, {}).flag(_TYING)
        return {"outer": outer, "inner": inner, "either": outer or inner}[self._multimodal.tying]

    def _head(self) -> str | None:
        """Which of the family's heads the config's class has. None if the class is unknown."""
        heads, classes = self._family.heads, self._keys.config.get("architectures")
        if self._multimodal or not classes:
            return next(iter(heads))
        name = str(classes[0] if isinstance(classes, list) else classes)
        for ending in heads:
            if name.endswith(ending) and _letters(name.removesuffix(ending)) in _BY_LETTERS:
                if heads[ending] != next(iter(heads.values())):
                    self._keys.used["architectures"] = [name]
                    self._keys.notes.append(
                        _("It is counted as the class %(name)s builds it.", name=name)
                    )
                return ending
        return None

    def _check_outer_keys(self) -> None:
        """Some multimodal configs repeat the text model's sizes outside its text_config."""
        # The outer row size and vocabulary may be those of another part.
        for key in self._family.defaults.keys() - {"hidden_size", "vocab_size", _TYING}:
            outer = self._outer.get(name := self._keys.name(key))
            if self._nested and outer is not None and outer != (inner := self._keys.get(key)):
                raise InputError(
                    _(
                        "“%(key)s” is %(outer)s, but %(inner)s in the text_config.",
                        key=name,
                        outer=shown(outer),
                        inner=shown(inner),
                    )
                )

    def _notes(self) -> list[str]:
        if self._multimodal:
            return [_("Only the text model is counted, not the parts that take pictures or sound.")]
        if "vocab_size" not in self._outer:
            return [
                _(
                    "With no “vocab_size”, it takes the usual %(count)s.",
                    count=grouped(self._keys.get("vocab_size")),
                )
            ]
        return []
