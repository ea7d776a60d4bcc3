"""A model's answers for some prompts, kept so that the model view works without the model."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from ffn_widget.errors import InputError
from ffn_widget.models.files import ModelFiles, Progress
from ffn_widget.models.loading import load_files
from ffn_widget.models.memories import Memories
from ffn_widget.models.study import SILENCED, SWAPS, Study, readable_units, sign_of
from ffn_widget.resources import ASSETS, asset

MAX_PROMPTS = 50
SHIPPED = ASSETS / "views/model/recordings.json.gz"
GPT2 = "openai-community/gpt2"
SHIPPED_PROMPTS = {
    GPT2: (
        "Michael Jordan plays the sport of",
        "The Eiffel Tower is located in the city of",
        "Every effort moves you",
    ),
    "HuggingFaceTB/SmolLM2-135M": ("Michael Jordan plays the sport of",),
}


@dataclass(frozen=True, eq=False)
class Recording:
    model: str  # its Hub id or folder
    answers: dict[str, dict[str, Any]]  # prompt -> question's key -> answer


def key(question: str, *arguments: Any) -> str:
    return json.dumps([question, *arguments])


@cache
def sentences() -> list[str]:
    return asset("views/model/sentences.txt").splitlines()


def record(source: str | None, prompts: Sequence[str] | None, progress: Progress) -> Recording:
    """Every answer that the model view can show. What is not given is as in the first example."""
    source, prompts = source or GPT2, prompts or SHIPPED_PROMPTS[GPT2][:1]
    if len(prompts) > MAX_PROMPTS:
        raise InputError(f"At most {MAX_PROMPTS} prompts can be recorded, not {len(prompts)}.")
    model = load_files(ModelFiles(source, progress))
    for prompt in prompts:
        model._encode(prompt)  # Refuse a bad one before the long part.
    memories, answers = Memories(model, sentences(), progress), {}
    for number, prompt in enumerate(prompts, start=1):
        doing = f"Recording prompt {number} of {len(prompts)}"
        study = Study(model, prompt, lambda: memories)
        answers[prompt] = _every_answer(study, partial(progress, doing))
    return Recording(source, answers)


def _every_answer(study: Study, progress: "partial[None]") -> dict[str, Any]:
    answers: dict[str, Any] = {}

    def ask(question: str, *arguments: Any) -> Any:
        if (name := key(question, *arguments)) not in answers:
            answers[name] = study(question, *arguments)
        return answers[name]

    overview = ask("overview")
    for block in range(overview["blocks"]):
        progress(block / overview["blocks"])
        ask("collapse", block)
        for silence, swap in product(SILENCED, [None, *product([block], SWAPS)]):
            ask("outcome", silence, swap)
        for position in range(len(overview["tokens"])):
            for unit in readable_units(ask, block, position):
                ask("memory", block, unit, sign_of(ask, block, position, unit))
    return answers


def write(path: Path, recordings: Sequence[Recording]) -> None:
    text = json.dumps({each.model: each.answers for each in recordings}, separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


@cache
def shipped() -> list[Recording]:
    return [
        Recording(*entry) for entry in json.loads(gzip.decompress(SHIPPED.read_bytes())).items()
    ]


if __name__ == "__main__":  # make recordings
    write(SHIPPED, [record(*each, lambda doing, share: None) for each in SHIPPED_PROMPTS.items()])
