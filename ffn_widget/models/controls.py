"""The other prompts that an edit is tried on, and a teacher's file of them."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.common.resources import ASSETS
from ffn_widget.reading.text_files import parse_toml, read_file

# The same fact in other words, other facts in similar words, and text about something else.
CONTROL_KINDS = ("reworded", "others", "unrelated")
MAX_CONTROLS = 5  # of one kind, from one person
_UNRELATED = ("She poured a cup of", "Thank you very", "Once upon a")

Controls = tuple[tuple[str, str], ...]  # each one's kind and text


def of_kind(kind: str, texts: Iterable[str], prompt: str) -> Controls:
    """Lines are trimmed, since a space at the end cannot be seen and changes the prediction."""
    kept = list(dict.fromkeys(filter(None, map(str.strip, texts))))
    if len(kept) > MAX_CONTROLS:
        raise InputError(
            _(
                "Give at most %(most)s controls of a kind, not %(count)s.",
                most=MAX_CONTROLS,
                count=len(kept),
            )
        )
    if prompt.strip() in kept:
        raise InputError(
            _("%(text)s is the edited prompt itself. A control must differ.", text=quoted(prompt))
        )
    return tuple((kind, text) for text in kept)


def merged(*groups: Controls) -> Controls:
    every = dict.fromkeys(control for group in groups for control in group)
    return tuple(sorted(every, key=lambda control: CONTROL_KINDS.index(control[0])))


def standard(prompt: str, given: Controls = ()) -> Controls:
    """The given controls, or else those that ship for this prompt, always with unrelated text."""
    controls = given or _shipped().get(prompt, ())
    if any(kind == "unrelated" for kind, _text in controls):
        return controls
    texts = [text for text in _UNRELATED if text != prompt.strip()][:2]
    return merged(controls, of_kind("unrelated", texts, prompt))


@cache
def _shipped() -> dict[str, Controls]:
    return read_controls(ASSETS / "views/model/controls.toml")


def read_controls(path: Path) -> dict[str, Controls]:
    """Reads a teacher's file of prompts, each with its controls."""
    return read_file(path, _parse)


def _parse(text: str) -> dict[str, Controls]:
    tables = parse_toml(text, "example")
    examples = tables.pop("example", None)
    if tables or not isinstance(examples, list) or not examples:
        raise InputError("The file must hold [[example]] tables, and nothing else.")
    found: dict[str, Controls] = {}
    for number, example in enumerate(examples, start=1):
        try:
            prompt, controls = _example(example)
            if prompt in found:
                raise InputError("Its prompt is that of an earlier example.")
        except InputError as error:
            raise InputError(f"Example {number}: {error}") from error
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
