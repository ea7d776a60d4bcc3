"""The other prompts that an edit is tried on, and what their fate says about the edit."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ffn_widget.errors import InputError, quoted
from ffn_widget.models.answers import Ask, Swap
from ffn_widget.resources import ASSETS

# The same fact in other words, other facts in the same words, and text about something else.
CONTROL_KINDS = ("reworded", "others", "unrelated")
MAX_CONTROLS = 5  # of one kind, from one person
MAX_FILE_BYTES = 200_000
_UNRELATED = ("She poured a cup of", "Thank you very", "Once upon a")

Controls = tuple[tuple[str, str], ...]  # each one's kind and text
Finding = Literal["weak", "random", "broad", "wording", "untested", "specific"]


def of_kind(kind: str, texts: Iterable[str], prompt: str) -> Controls:
    """A space at the end of a line cannot be seen, and would change the prediction."""
    kept = list(dict.fromkeys(filter(None, map(str.strip, texts))))
    if len(kept) > MAX_CONTROLS:
        raise InputError(f"Give at most {MAX_CONTROLS} controls of a kind, not {len(kept)}.")
    if prompt.strip() in kept:
        raise InputError(f"{quoted(prompt)} is the edited prompt itself. A control must differ.")
    return tuple((kind, text) for text in kept)


def merged(*groups: Controls) -> Controls:
    every = dict.fromkeys(control for group in groups for control in group)
    return tuple(sorted(every, key=lambda control: CONTROL_KINDS.index(control[0])))


def standard(prompt: str, given: Controls = ()) -> Controls:
    """What is given, or else shipped for this prompt. Some unrelated text is always among it."""
    controls = given or _shipped().get(prompt, ())
    if any(kind == "unrelated" for kind, _ in controls):
        return controls
    texts = [text for text in _UNRELATED if text != prompt.strip()][:2]
    return merged(controls, of_kind("unrelated", texts, prompt))


@cache
def _shipped() -> dict[str, Controls]:
    return read_controls(ASSETS / "views/model/controls.toml")


def read_controls(path: Path) -> dict[str, Controls]:
    """A teacher's file: prompts, each with its controls."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path.name} may be at most {MAX_FILE_BYTES // 1000} KB.")
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path.name} is not valid TOML: {error}. Text goes in straight quotes, "like this", '
            "with plain spaces around them."
        ) from error
    examples = tables.pop("example", None)
    if tables or not isinstance(examples, list) or not examples:
        raise InputError(f"{path.name} must hold [[example]] tables, and nothing else.")
    found: dict[str, Controls] = {}
    for number, example in enumerate(examples, start=1):
        try:
            prompt, controls = _example(example)
            if prompt in found:
                raise InputError("Its prompt is that of an earlier example.")
        except InputError as error:
            raise InputError(f"{path.name}, example {number}: {error}") from error
        found[prompt] = controls
    return found


def _example(table: Any) -> tuple[str, Controls]:
    for name in table if isinstance(table, Mapping) else ():
        if name not in ("prompt", *CONTROL_KINDS):
            raise InputError(f"{quoted(name)} is unknown. Use prompt, {', '.join(CONTROL_KINDS)}.")
    prompt = table.get("prompt") if isinstance(table, Mapping) else None
    if not isinstance(prompt, str) or not prompt.strip():
        raise InputError("It needs a “prompt”, in quotes.")
    groups = []
    for kind in CONTROL_KINDS:
        texts = table.get(kind, [])
        texts = texts if isinstance(texts, list) else [texts]
        if not all(isinstance(text, str) for text in texts):
            raise InputError(f"“{kind}” must be text in quotes, or a list of such texts.")
        groups.append(of_kind(kind, texts, prompt))
    return prompt, merged(*groups)


@dataclass(frozen=True)
class Effect:
    """What an edit does to the chance of one word after one prompt."""

    kind: str  # one of CONTROL_KINDS, or "edited" or "random" for the edited prompt
    text: str
    word: str
    before: float
    after: float
    known: bool = True  # A rewording says nothing if the model hardly expects the word there.

    @property
    def _shown(self) -> tuple[float, float]:
        """As the page rounds them, so that a learner can check the verdict."""
        return float(f"{self.before:.1%}"[:-1]), float(f"{self.after:.1%}"[:-1])

    @property
    def counts(self) -> bool:
        return self.known and self._shown[0] > 0

    @property
    def halved(self) -> bool:
        return self.counts and 2 * self._shown[1] <= self._shown[0]

    @property
    def disturbed(self) -> bool:
        return self.halved or (self.counts and self._shown[1] >= 2 * self._shown[0])


@dataclass(frozen=True)
class Trial:
    """An edit is specific if the fact falls in every wording, and nothing else is disturbed."""

    edited: Effect
    controls: Sequence[Effect]
    random: Sequence[Effect]  # the edited prompt, with other units silenced instead

    @property
    def harmed(self) -> list[Effect]:
        """The worst first."""
        found = [e for e in self.controls if e.kind != "reworded" and e.disturbed]
        return sorted(found, key=lambda e: -abs(e.after - e.before))

    @property
    def surviving(self) -> list[Effect]:
        return [e for e in self.controls if e.kind == "reworded" and e.counts and not e.halved]

    @property
    def missing(self) -> list[str]:
        return [
            k for k in CONTROL_KINDS if not any(e.kind == k and e.counts for e in self.controls)
        ]

    @property
    def finding(self) -> Finding:
        if not self.edited.halved:
            return "weak"
        if self.harmed:
            return "broad"
        if self.surviving:
            return "wording"
        if any(effect.halved for effect in self.random):
            return "random"
        return "untested" if self.missing else "specific"


def trial(ask: Ask, prompt: str, controls: Controls, silence: int, swap: Swap) -> Trial:
    word, before = ask("overview")["likeliest"][0]
    baseline = ask("baseline", controls)
    if silence or swap:
        after = ask("outcome", silence, swap)["predicted"]
        chances = ask("elsewhere", controls, silence, swap)
    else:
        after, chances = before, [chance for _, chance, _ in baseline]
    return Trial(
        Effect("edited", prompt, word, before, after),
        [
            Effect(kind, text, its_word, old, new, known)
            for (kind, text), (its_word, old, known), new in zip(controls, baseline, chances)  # noqa: B905
        ],
        [Effect("random", prompt, word, before, new) for new in chances[len(controls) :]],
    )
