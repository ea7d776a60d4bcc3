"""What the usual keys say of the FFN, in a family that cannot be counted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ffn_widget.configs.keys import MAX_SIZE
from ffn_widget.errors import InputError, quoted

_D = ("hidden_size", "d_model", "n_embd", "dim")
_HEADS = ("num_attention_heads", "num_heads", "n_heads", "n_head", "encoder_attention_heads")
_WIDTH = (
    *("intermediate_size", "ffn_hidden_size", "ffn_dim", "d_ff", "n_inner", "hidden_dim"),
    *("encoder_ffn_dim", "decoder_ffn_dim"),
)
_EXPERTS = ("num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts")
_EXPERT_WIDTH = ("moe_intermediate_size", "expert_ffn_hidden_size")
_ACTIVATION = ("hidden_act", "hidden_activation", "activation_function", "feed_forward_proj")
# A further key of this kind may overrule the width, or give some blocks another.
_OTHER_WIDTH = re.compile(r"(^|_)(ffn?|mlp|intermediate)_(\w+_)?(dim|size|ratio|mult)|bottleneck")


@dataclass(frozen=True)
class FfnSize:
    """One FFN, or one of a block's experts."""

    d: int
    width: int
    experts: int  # in a block that has them; 0 where there are none
    gated: bool  # False where no key says so: only the family's code tells

    @property
    def weights_if_plain(self) -> int:
        return 2 * self.d * self.width

    @property
    def weights_if_gated(self) -> int:
        return 3 * self.d * self.width


class UnknownFamily(InputError):
    """`ffn` is None where the keys do not settle it. The message says all that is known."""

    def __init__(self, family: object, config: Mapping[str, Any], advice: str) -> None:
        self.family, self.ffn = str(family), None
        text = config.get("text_config")
        try:
            self.ffn = _size(text if isinstance(text, Mapping) else config)
            known = _described(self.ffn)
        except InputError as missing:
            known = str(missing)
        super().__init__(
            f"The family {quoted(family)} is unknown here, so its attention and its total are not "
            f"counted. {known} {advice}"
        )


def _size(config: Mapping[str, Any]) -> FfnSize:
    def one(names: tuple[str, ...]) -> int:
        given = [config[name] for name in names if config.get(name)]
        agree = all(type(n) is int and 0 < n <= MAX_SIZE and n == given[0] for n in given)
        if not (given and agree):
            raise InputError(f"The FFN’s size would need one whole number as “{names[0]}”.")
        return int(given[0])

    one(_HEADS)  # A model with no attention, such as Mamba, means something else by these keys.
    if any("expert" in key and type(n) is int and n > 1 for key, n in config.items()):
        experts, width = one(_EXPERTS), one(_EXPERT_WIDTH)
    else:
        experts, width = 0, one(_WIDTH)
        for key, value in config.items():
            if value and key not in _WIDTH + _EXPERT_WIDTH and _OTHER_WIDTH.search(key):
                raise InputError(f"The FFN’s size may depend on {quoted(key)}.")
    gated = any(re.search("glu$|^gated", str(config.get(key))) for key in _ACTIVATION)
    return FfnSize(one(_D), width, experts, gated)


def _described(ffn: FfnSize) -> str:
    which = f"each of {ffn.experts:,} experts" if ffn.experts else "one FFN"
    shape = f"By its keys, {which} is {ffn.d:,} → {ffn.width:,} → {ffn.d:,}"
    if ffn.gated:
        return f"{shape} and gated: {ffn.weights_if_gated:,} weights."
    return (
        f"{shape}: {ffn.weights_if_plain:,} weights, or {ffn.weights_if_gated:,} if gated, "
        "which no key says."
    )
