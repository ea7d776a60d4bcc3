"""A rewrite to try: the two names, and the prompts that test it. None of it needs a model."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ffn_widget.common.resources import asset
from ffn_widget.models.answers import key
from ffn_widget.models.controls import CONTROL_KINDS, Controls, merged, standard
from ffn_widget.models.encoder import Encoder

DRAWN_NUMBERS = 12  # of the key, and of the value


@dataclass(frozen=True)
class RewriteCase:
    subject: str
    like: str
    prompt: str
    controls: Controls

    def key(self, block: int, whiten: bool) -> str:
        return key("rewrite", *vars(self).values(), block, whiten)

    def with_name(self, name: str, text: str) -> str:
        """The text, with this name wherever it has the subject."""
        return mention(self.subject).sub(lambda _: name, text)

    def with_controls(self, added: Controls) -> "RewriteCase":
        return replace(self, controls=merged(self.controls, added))

    def about(self, subject: str, like: str, prompt: str = "") -> "RewriteCase":
        """The new subject takes the old one's place. Another prompt needs other controls."""
        own_prompt, controls = self.with_name(subject, self.prompt), self.controls
        if prompt not in ("", own_prompt):
            controls = standard(prompt)
        elif subject != self.subject:
            controls = tuple(
                (kind, self.with_name(subject, text))
                for kind, text in controls
                if kind != "reworded" or mention(self.subject).search(text)
            )
        prompt = prompt or own_prompt
        # A text about the subject should change, so it cannot count as a side effect.
        fair = [c for c in controls if c[0] == "reworded" or not mention(subject).search(c[1])]
        return RewriteCase(subject, like, prompt, tuple(c for c in fair if c[1] != prompt))


def mention(name: str) -> re.Pattern[str]:
    """“Ann” is not in “Anna”, but scripts without spaces have no such edges."""
    return re.compile(rf"(?<![a-z]){re.escape(name)}(?![a-z])", re.IGNORECASE)


@cache
def _tables() -> list[dict[str, Any]]:
    return list(tomllib.loads(asset("views/rewrite/examples.toml"))["example"])


def namesakes(name: str) -> dict[str, str]:
    """The people of this one's group, each with another person of the same surname."""
    return next((t["people"] for t in _tables() if name in t.get("people", ())), {})


@cache
def rewrite_examples() -> list[RewriteCase]:
    return [
        RewriteCase(
            table["subject"],
            table["like"],
            table["prompt"],
            tuple((kind, text) for kind in CONTROL_KINDS for text in table[kind]),
        )
        for table in _tables()
    ]


def example_of(name: str) -> RewriteCase:
    """The example that is about this name or its group, or else the first."""
    found = (each for each in rewrite_examples() if each.subject in (name, *namesakes(name)))
    return next(found, rewrite_examples()[0])


def rewrite_case(
    start: RewriteCase, subject: str = "", like: str = "", prompt: str = ""
) -> RewriteCase:
    """The example `start`, with whatever of these is given, and with its hardest control.

    Two people of one group get that group's prompt instead.
    """
    if like in namesakes(subject) and not prompt:
        start = example_of(subject)
    case = start.about(subject or start.subject, like or start.like, prompt)
    namesake = namesakes(case.subject).get(case.subject)
    if namesake and mention(case.subject).search(case.prompt):
        return case.with_controls((("others", case.with_name(namesake, case.prompt)),))
    return case


def own_case(encoder: Encoder, subject: str = "", like: str = "", prompt: str = "") -> RewriteCase:
    """A student's model may know none of the examples' people, so it starts from plain phrases."""
    phrases = encoder.examples()
    subject, like = subject or phrases[0], like or phrases[-1]
    prompt = prompt or subject
    unrelated = [control for control in standard(prompt) if control[0] == "unrelated"]
    fair = (
        c for c in encoder.usable(tuple(unrelated), prompt) if not mention(subject).search(c[1])
    )
    return RewriteCase(subject, like, prompt, tuple(fair))


def usual_block(blocks: int) -> int:
    """Early blocks work best, since later ones have less left to act on the name."""
    return blocks // 7
