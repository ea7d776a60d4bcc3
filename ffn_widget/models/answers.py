"""What the model view may ask about a prompt, and recorded answers. None of it needs a model."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from ffn_widget.core.activations import ActivationName
from ffn_widget.resources import ASSETS, asset

SILENCED = (0, 1, 5, 10)  # how many of the pushing units can be silenced
SWAPS: tuple[ActivationName, ...] = ("none", "relu", "gelu")
NEAR_SILENT = 0.2  # GELU never goes below −0.17, so this holds every unit that it shuts.

SHIPPED = ASSETS / "views/model/recordings.json.gz"
GPT2 = "openai-community/gpt2"
SHIPPED_PROMPTS = {  # Links name these by their place, so a new one goes last.
    GPT2: (
        "Michael Jordan plays the sport of",
        "The Eiffel Tower is located in the city of",
        "Every effort moves you",
        "The currency of Britain is the",
    ),
    "HuggingFaceTB/SmolLM2-135M": ("Michael Jordan plays the sport of",),
}

Swap = tuple[int, ActivationName] | None  # a block, and the activation that it is given


class Ask(Protocol):
    """Puts a question to a `PromptAnalysis`, by the name of its method, or to a recording of one."""

    def __call__(self, question: str, *arguments: Any) -> Any: ...


@dataclass(frozen=True, eq=False)
class Recording:
    model: str  # its Hub id or folder
    answers: dict[str, dict[str, Any]]  # prompt -> question's key -> answer


def key(question: str, *arguments: Any) -> str:
    return json.dumps([question, *arguments])


def significant(value: Any) -> float:
    return float(f"{value:.4g}")


@cache
def sentences() -> list[str]:
    return asset("views/model/sentences.txt").splitlines()


def write(path: Path, recordings: Sequence[Recording]) -> None:
    text = json.dumps({each.model: each.answers for each in recordings}, separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


@cache
def shipped() -> list[Recording]:
    return [
        Recording(*entry) for entry in json.loads(gzip.decompress(SHIPPED.read_bytes())).items()
    ]


def readable_units(ask: Ask, block: int, position: int) -> list[int]:
    """The units that a recording can read here: the strongest, and the last token's pushers."""
    overview = ask("overview")
    at_last = position == len(overview["tokens"]) - 1
    pushers = [unit for b, unit, _ in overview["pushers"] if b == block and at_last]
    return list(dict.fromkeys(ask("units", block, position)["strongest"] + pushers))


def sign_of(ask: Ask, block: int, position: int, unit: int) -> int:
    """A gated unit can be strongly negative. It then writes the opposite of its output row."""
    negative = ask("units", block, position)["tenths"][unit] < 0
    return -1 if negative and ask("overview")["gated"] else 1
