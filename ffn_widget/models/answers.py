"""What the views may ask about a prompt, and recorded answers. None of it needs a model."""

import gzip
import json
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ffn_widget.common.resources import ASSETS, asset
from ffn_widget.core.activations import ActivationName

if TYPE_CHECKING:
    from ffn_widget.models.rewrites import RewriteCase

SILENCED = (0, 1, 5, 10)  # how many of the pushing units can be silenced
SWAPS: tuple[ActivationName, ...] = ("none", "relu", "gelu")
DRAWS = 3  # of a random edit
NEAR_SILENT = 0.2  # GELU never goes below −0.17, so this holds every unit that it shuts.

SHIPPED = ASSETS / "views/model/recordings.json.gz"
SHIPPED_REWRITES = ASSETS / "views/rewrite/recordings.json.gz"
GPT2 = "openai-community/gpt2"
# For each model, its prompts, each with the detail in which it is recorded.
SHIPPED_PROMPTS: dict[str, dict[str, str]] = {
    model: {prompt: detail for detail, prompts in lists.items() for prompt in prompts}
    for model, lists in tomllib.loads(asset("views/real/prompts.toml")).items()
}

Swap = tuple[int, ActivationName] | None  # a block, and the activation that it is given
# This puts a question to a `PromptAnalysis`, by its method's name, or to a recording of one.
Ask = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Recording:
    model: str  # its Hub id or folder
    answers: dict[str, dict[str, Any]]  # prompt -> question's key -> answer
    rewrites: Callable[[], dict[str, Any]] = dict  # key -> answer, made when first wanted
    own_case: "RewriteCase | None" = None  # For one's own model, it replaces the example rewrites.


def key(question: str, *arguments: Any) -> str:
    return json.dumps([question, *arguments])


def significant(value: Any) -> float:
    return float(f"{value:.4g}")


@cache
def sentences() -> list[str]:
    return asset("views/model/sentences.txt").splitlines()


def write(path: Path, by_model: Mapping[str, Any]) -> None:
    path.write_bytes(gzip.compress(json.dumps(by_model, separators=(",", ":")).encode(), mtime=0))


@cache
def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(gzip.decompress(path.read_bytes())))


def shipped_rewrites(model: str) -> dict[str, Any]:
    return dict(_read(SHIPPED_REWRITES)[model])


@cache
def shipped() -> list[Recording]:
    return [
        Recording(model, answers, cache(partial(shipped_rewrites, model)))
        for model, answers in _read(SHIPPED).items()
    ]


def readable_units(ask: Ask, block: int, position: int, is_brief: bool) -> list[int]:
    """The units that a recording can read here: the last token's pushers, and the strongest."""
    overview = ask("overview")
    strongest: list[int] = [] if is_brief else ask("units", block, position)["strongest"]
    if position < len(overview["tokens"]) - 1:
        return strongest
    pushers = [unit for b, unit, _ in overview["pushers"] if b == block]
    return list(dict.fromkeys([*pushers, *strongest, overview["top_pushers"][block]]))


def sign_of(ask: Ask, block: int, position: int, unit: int) -> int:
    """A gated unit can be strongly negative. It then writes the opposite of its output row."""
    is_negative = ask("overview")["gated"] and ask("units", block, position)["tenths"][unit] < 0
    return -1 if is_negative else 1
