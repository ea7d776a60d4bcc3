"""The parameters view's settings and frame."""

import base64
import binascii
import dataclasses
import json
from collections import Counter
from typing import Any

import param

from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.core.counting import count, ledger
from ffn_widget.core.families import FAMILIES, Architecture, ConfigReader, parse_config
from ffn_widget.errors import InputError
from ffn_widget.resources import asset
from ffn_widget.ui.frame import Frame, rounded
from ffn_widget.ui.markup import captions, percent
from ffn_widget.ui.settings import choice, control

GROUPS = {"ffn": "FFN", "attention": "Attention", "embeddings": "Embeddings", "norms": "Norms"}
PRESETS: dict[str, dict[str, Any]] = json.loads(asset("views/parameters/presets.json"))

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
            raise InputError("The file did not arrive whole. Choose it again.") from error
    reader = ConfigReader(parse_config(source))
    reader.architecture()
    return json.dumps(reader.used)


class Settings(param.Parameterized):
    preset = choice(
        "Model",
        {preset["name"]: key for key, preset in PRESETS.items()},
        "gpt2",
        kind="select",
        clears=("config",),
        replaced_by="config",
    )
    biases = choice(
        "Biases", {"as published": "published", "no QKV": "no_qkv", "off": "off"}, "published"
    )
    tying = choice(
        "Output layer",
        {"as published": "published", "tied": "tied", "untied": "untied"},
        "published",
    )
    config = param.String(
        default="",
        label="Your own config.json",
        doc=f"Paste or upload it. The keys that count are kept. Families: {', '.join(FAMILIES)}.",
        metadata=control("area", check=_clean_config),
    )


def _published(preset: str) -> Architecture:
    entry = PRESETS[preset]
    return dataclasses.replace(ConfigReader(entry["config"]).architecture(), **entry.get("but", {}))


def _switched(a: Architecture, biases: str, tying: str) -> Architecture:
    if biases != "published":
        a = dataclasses.replace(a, qkv_bias=False)
    if biases == "off":
        a = dataclasses.replace(a, out_bias=False, ffn_bias=False, norm_bias=False)
    return a if tying == "published" else dataclasses.replace(a, tied=tying == "tied")


def _in_one_block(a: Architecture) -> Counter[str]:
    totals: Counter[str] = Counter()
    for entry in ledger(a):
        totals[entry.group] += entry.count if entry.per_block else 0
    return totals


def _bars(totals: Counter[str]) -> dict[str, Any]:
    shares = [totals[group] / totals.total() for group in GROUPS]
    return {
        "group": list(GROUPS.values()),
        "share": rounded(shares, 4),
        "label": [percent(share) for share in shares],
    }


def counts(preset: str, config: str, biases: str, tying: str) -> Frame:
    published = ConfigReader(json.loads(config)).architecture() if config else _published(preset)
    a = _switched(published, biases, tying)
    block, whole = _in_one_block(a), Counter({g: getattr(count(a), g) for g in GROUPS})
    name = f"Your {a.family} model" if config else PRESETS[preset]["name"]
    activation = next((v.label for k, v in ACTIVATIONS.items() if k == a.activation), a.activation)
    return Frame(
        data={"block_shares": _bars(block), "model_shares": _bars(whole)},
        html={
            "block-title": say.title("One block", block.total()),
            "model-title": say.title(
                "The whole model" if a.vocabulary else "In all", whole.total()
            ),
            "verdict": say.verdict(name, a, whole, block, whole.total() - count(published).total),
            "shape": say.shape(a, activation),
            "ledger": say.ledger(GROUPS, ledger(a), a.blocks, block, whole),
        },
    )


def facts() -> dict[str, Any]:
    def share(preset: str) -> float:
        block = _in_one_block(_published(preset))
        return block["ffn"] / block.total()

    return {
        "llama_share": share("llama3-8b"),
        "book_tied": count(_switched(_published("gpt2"), "no_qkv", "tied")).total,
        "book_untied": count(_switched(_published("gpt2"), "no_qkv", "untied")).total,
    }
