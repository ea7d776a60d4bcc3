"""Keys that a family does not have. One that may change the size is refused, never ignored."""

import re

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.models.configs.architecture import Architecture
from ffn_widget.models.configs.families import RESTATED
from ffn_widget.models.configs.keys import Keys, shown

# A key is taken for a size if it has one of these words, and none of the harmless ones.
_SIZE = re.compile(
    r"(^|_)(adapters?|bias(es)?|blocks?|cross|dense|depth|dims?|emb|embd|experts?|ffn?|gated|glu"
    r"|heads?|hidden|inner|intermediate|kv|layers?|lora|mlp|moe|qkv?|rank|shared?|size|sparse"
    r"|tied?|vocab|width|mla)(_|$)|^(num|n|d)_"
)
_HARMLESS = re.compile(
    r"drop|_eps|loss|coef|jitter|softcap|cache|chunk|window|batch|ngram|quantiz|parallel|rotary"
    r"|^(_|rope_|no_rope_|nope_|pooler_|summary_|init)|^output_(hidden_states|router_logits)$"
    r"|^(ep|tp|world)_size$|^n_(ctx|group)$|_idx$|_ids?$"
    r"|^num_(beam|return|logits|assistant|workers|epochs|samples|train)"
)
_OTHER_MEDIA = re.compile(r"(^|_)(mm|vision|image|video|audio|projector)(_|$)")
_MORE_TOKENS = (
    *("num_nextn_predict_layers", "num_mtp_layers", "mtp_num_hidden_layers"),
    *("num_mtp_modules", "mtp_transformer_layers"),
)
_SAME_WEIGHTS = ("full_attention", "sliding_attention", "chunked_attention")
# transformers lets these be in any config, and heeds them only in the families that have them.
_SWITCHES = {"attention_bias": "qkv_bias", "mlp_bias": "ffn_bias"}


def check(keys: Keys, a: Architecture, multimodal: bool, teaching: bool) -> None:
    own = {name for key in keys.defaults for name in keys.spellings(key)}
    refused = []
    for key, value in keys.config.items():
        if key in own or value is None or (multimodal and _OTHER_MEDIA.search(str(key))):
            continue
        if key in _MORE_TOKENS and not teaching:
            _note(keys, key, value, _("The extra block that predicts further tokens is left out."))
        elif key in _SWITCHES and not teaching:
            differs = value != getattr(a, _SWITCHES[key])
            _note(keys, key, differs, _("“%(key)s” has no effect in this family.", key=key))
        elif _may_change_size(str(key), value, keys, a, teaching):
            refused.append(key)
    if refused:
        first, *others = refused
        more = ", ".join(quoted(key, 30) for key in others[:3])
        also = " " + _("Nor has it one for %(keys)s.", keys=more) if others else ""
        refusal = _(
            "%(key)s is %(value)s, which may change the size, but %(family)s has no place for it.",
            key=quoted(first),
            value=shown(keys.config[first]),
            family=a.family,
        )
        raise InputError(f"{refusal}{also} " + _("Check the family, or remove the key."))


def _note(keys: Keys, key: str, applies: object, note: str) -> None:
    if applies:
        keys.used[key] = keys.config[key]
        keys.notes += [note] * (note not in keys.notes)


def _may_change_size(key: str, value: object, keys: Keys, a: Architecture, teaching: bool) -> bool:
    if key in keys.fixed:
        return bool(value != keys.fixed[key])
    if size := RESTATED.get(key):
        if size == "positions" and not a.positions:
            return False  # Rotations have no weights, however long the context.
        # In teaching code, a further size means another class.
        another_class = teaching and not isinstance(value, bool)
        return another_class or value != getattr(a.experts if size == "top" else a, size, None)
    if key == "layer_types" and isinstance(value, list) and not teaching:
        return any(kind not in _SAME_WEIGHTS for kind in value)
    words = re.sub(r"[- ]|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()
    is_name = isinstance(value, str) and value.replace("-", "_").isidentifier()
    return bool(value and not is_name and _SIZE.search(words) and not _HARMLESS.search(words))
