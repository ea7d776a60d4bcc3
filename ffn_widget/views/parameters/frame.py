"""The parameters view's settings and frame."""

import base64
import binascii
import dataclasses
import json
from collections import Counter
from typing import Any

import param

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_, _, translated
from ffn_widget.common.resources import asset
from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.models.configs import Architecture, ConfigReader, parse_config
from ffn_widget.models.configs.counting import count, idle
from ffn_widget.models.configs.families import FAMILIES, MULTIMODAL, TEACHING
from ffn_widget.ui.frame import Frame, rounded
from ffn_widget.ui.markup import captions, percent
from ffn_widget.ui.settings import choice, control

GROUPS = {
    "ffn": "FFN",
    "attention": N_("Attention"),
    "embeddings": N_("Embeddings"),
    "norms": N_("Norms"),
}
PRESETS: dict[str, dict[str, Any]] = json.loads(asset("views/parameters/presets.json"))
# The other presets have proper names, which are not translated.
PRESETS["transformer"]["name"] = N_("The original Transformer’s block")
_SWITCHES: dict[str, dict[str, bool]] = {
    "published": {},
    "no_qkv": {"qkv_bias": False},
    "off": dict.fromkeys(("qkv_bias", "out_bias", "ffn_bias", "norm_bias"), False),
    "tied": {"tied": True},
    "untied": {"tied": False},
}

say = captions("parameters")


def _clean_config(config: str) -> str:
    """Only the keys that decide the count, so that the config fits in a link."""
    if not config.strip():
        return ""
    source: str | bytes = config
    if config.startswith("data:"):  # an uploaded file's bytes
        try:
            source = base64.b64decode(config.partition(",")[2])
        except (binascii.Error, ValueError) as error:
            raise InputError(_("The file did not arrive whole. Choose it again.")) from error
    reader = ConfigReader(parse_config(source))
    reader.architecture()
    return json.dumps(reader.used, default=str)


class Settings(param.Parameterized):
    preset = choice(
        N_("Model"),
        {preset["name"]: key for key, preset in PRESETS.items()},
        "gpt2",
        doc=N_("The published model to count."),
        kind="select",
        clears=("config",),
        replaced_by="config",
    )
    biases = choice(
        N_("Biases"),
        {N_("as published"): "published", N_("no QKV"): "no_qkv", N_("off"): "off"},
        "published",
        doc=N_("Leave out the biases on queries, keys and values, or all of them."),
    )
    tying = choice(
        N_("Output layer"),
        {N_("as published"): "published", N_("tied"): "tied", N_("untied"): "untied"},
        "published",
        doc=N_("A tied output layer reuses the token embedding."),
    )
    config = param.String(
        default="",
        label=N_("Your own config.json"),
        doc=N_("Or what print(config) shows, or a dict from Raschka’s book or nanoGPT."),
        metadata=control("area", check=_clean_config),
    )


def _model(
    preset: str, config: str = "", biases: str = "published", tying: str = "published"
) -> Architecture:
    entry = {"config": json.loads(config)} if config else PRESETS[preset]
    a = ConfigReader(entry["config"]).architecture(
        **entry.get("but", {}) | _SWITCHES[biases] | _SWITCHES[tying]
    )
    kept = [e for e in a.ledger if e.blocks or "one_block" not in entry]
    kept = [e for e in kept if biases != "off" or not e.name.endswith("biases")]
    notes = () if "one_block" in entry else a.notes  # They are about a whole model.
    return dataclasses.replace(a, ledger=tuple(kept), notes=notes)


def _active_less_embedding(a: Architecture) -> int:
    """As some makers count. The token embedding is looked up, not multiplied by."""
    return count(a).active - a.vocabulary * a.d


def _commonest_block(a: Architecture) -> tuple[int, int]:
    """One block of the commonest kind, and how many there are of that kind."""
    sets = {entry.blocks for entry in a.ledger if entry.blocks}
    kinds = [tuple(block in blocks for blocks in sets) for block in range(a.blocks)]
    kind, alike = Counter(kinds).most_common(1)[0]
    return kinds.index(kind), alike


@dataclasses.dataclass(frozen=True)
class _Totals:
    """By group: what is held, and what one token uses of it."""

    held: Counter[str]
    used: Counter[str]

    @classmethod
    def of(cls, a: Architecture, block: int | None = None) -> "_Totals":
        totals = cls(Counter(), Counter())
        for entry in a.ledger:
            times = entry.times if block is None else block in (entry.blocks or ())
            totals.held[entry.group] += times * entry.count
            totals.used[entry.group] += times * (entry.count - idle(entry, a))
        return totals

    def bars(self) -> dict[str, Any]:
        whole = self.held.total()
        shares = [self.held[group] / whole for group in GROUPS]
        return {
            "group": list(map(translated, GROUPS.values())),
            "share": rounded(shares, 4),
            "used": rounded([self.used[group] / whole for group in GROUPS], 4),
            "label": [percent(share) for share in shares],
        }


def counts(preset: str, config: str, biases: str, tying: str) -> Frame:
    a = _model(preset, config, biases, tying)
    index, alike = _commonest_block(a)
    block, whole, total = _Totals.of(a, index), _Totals.of(a), count(a)
    name = say.own_name(a.family, a.family in TEACHING) if config else PRESETS[preset]["name"]
    activation = next((v.label for k, v in ACTIVATIONS.items() if k == a.activation), a.activation)
    networks = [e for e in a.ledger if e.group == "ffn" and e.name.endswith("weights")]
    has_output = any(
        e.name == "output layer" for e in _model(preset, config, tying="untied").ledger
    )
    change = total.total - count(_model(preset, config)).total
    routed = sum(entry.count * entry.times for entry in a.ledger if entry.routed)
    return Frame(
        data={"block_shares": block.bars(), "model_shares": whole.bars()},
        html={
            "block-title": say.block_title(block.held.total(), alike, a.blocks),
            "model-title": say.model_title(total.total, whole.held["embeddings"], a.text_only),
            "legend": say.legend() if total.active < total.total else "",
            "verdict": say.verdict(name, a, whole.held, total, _active_less_embedding(a), change),
            "held": say.held(a.experts, routed, total) if a.experts else "",
            "shape": say.shape(a, networks, activation, has_output, whole.held["embeddings"]),
            "ledger": say.ledger(GROUPS, a.ledger, whole.held),
        },
    )


def facts() -> dict[str, Any]:
    llama = _Totals.of(_model("llama3-8b"), block=0).held
    oss = _model("gpt-oss-20b")
    return {
        "llama_share": llama["ffn"] / llama.total(),
        "book_tied": count(_model("gpt2", "", "no_qkv", "tied")).total,
        "book_untied": count(_model("gpt2", "", "no_qkv", "untied")).total,
        "mixtral": count(_model("mixtral-8x7b")).total,
        "oss_active": count(oss).active,
        "oss_without": _active_less_embedding(oss),
        "families": sorted([*FAMILIES, *MULTIMODAL]),
    }
