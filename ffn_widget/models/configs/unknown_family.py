"""What the usual keys say of the FFN, in a family that cannot be counted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped
from ffn_widget.models.configs.keys import MAX_SIZE

_D = ("hidden_size", "d_model", "n_embd", "dim")
_HEADS = ("num_attention_heads", "num_heads", "n_heads", "n_head", "encoder_attention_heads")
_WIDTH = (
    *("intermediate_size", "ffn_hidden_size", "ffn_dim", "d_ff", "n_inner", "hidden_dim"),
    *("encoder_ffn_dim", "decoder_ffn_dim"),
)
_EXPERTS = ("num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts")
_EXPERT_WIDTH = ("moe_intermediate_size", "expert_ffn_hidden_size")
_ACTIVATION = ("hidden_act", "hidden_activation", "activation_function", "feed_forward_proj")
_HALVED = ("qwen", "recurrent_gemma")  # Their width is that of the gate and up together.
# A further key of this kind may overrule the width, or give some blocks another.
_OTHER_WIDTH = re.compile(r"(^|_)(ffn?|mlp|intermediate)_(\w+_)?(dim|size|ratio|mult)|bottleneck")


@dataclass(frozen=True)
class FfnSize:
    """One FFN, or one of a block's experts."""

    d: int
    width: int
    experts: int  # in a block that has them; 0 where there are none
    gated: bool  # False where no key says so: only the family's code tells


def refusal(family: object, config: Mapping[str, Any], advice: str) -> InputError:
    """The message says all that is known."""
    try:
        known = _described(ffn_size(config))
    except InputError as missing:
        known = str(missing)
    unknown = _(
        "The family %(family)s is unknown here, so its total is not counted.", family=quoted(family)
    )
    return InputError(f"{unknown} {known} {advice}")


def ffn_size(config: Mapping[str, Any]) -> FfnSize:
    """Raises InputError where the keys do not settle it."""
    if isinstance(text := config.get("text_config"), Mapping):
        config = text

    def agreed(names: tuple[str, ...]) -> int:
        given = [config[name] for name in names if config.get(name)]
        agree = all(type(n) is int and 0 < n <= MAX_SIZE and n == given[0] for n in given)
        if not (given and agree):
            raise InputError(
                _("The FFN’s size would need one whole number as “%(key)s”.", key=names[0])
            )
        return int(given[0])

    agreed(_HEADS)  # A model with no attention, such as Mamba, means something else by these keys.
    if any("expert" in key and type(n) is int and n > 1 for key, n in config.items()):
        experts, width = agreed(_EXPERTS), agreed(_EXPERT_WIDTH)
    else:
        experts, width = 0, agreed(_WIDTH)
        for key, value in config.items():
            if value and key not in _WIDTH + _EXPERT_WIDTH and _OTHER_WIDTH.search(key):
                raise InputError(_("The FFN’s size may depend on %(key)s.", key=quoted(key)))
    gated = any(re.search("glu$|^gated", str(config.get(key))) for key in _ACTIVATION)
    if config.get("model_type") in _HALVED:
        width, gated = width // 2, True
    return FfnSize(agreed(_D), width, experts, gated)


def _described(ffn: FfnSize) -> str:
    sizes = " → ".join(map(grouped, (ffn.d, ffn.width, ffn.d)))
    plain, gated = (grouped(matrices * ffn.d * ffn.width) for matrices in (2, 3))
    if ffn.experts:
        shape = _(
            "By its keys, each of %(count)s experts is %(sizes)s.",
            count=grouped(ffn.experts),
            sizes=sizes,
        )
    else:
        shape = _("By its keys, one FFN is %(sizes)s.", sizes=sizes)
    if ffn.gated:
        return shape + " " + _("It is gated, so it has %(gated)s weights.", gated=gated)
    either = _(
        "That is %(plain)s weights, or %(gated)s if it is gated, which no key says.",
        plain=plain,
        gated=gated,
    )
    return f"{shape} {either}"
