"""A rewrite to try: the two names, and the prompts that test it. None of it needs a model."""

import re
import tomllib
from dataclasses import astuple, dataclass
from functools import cache

from ffn_widget.common.resources import asset
from ffn_widget.models.answers import key
from ffn_widget.models.controls import CONTROL_KINDS, Controls, merged, standard


@dataclass(frozen=True)
class RewriteCase:
    subject: str
    like: str
    prompt: str
    controls: Controls

    def key(self, block: int, whiten: bool) -> str:
        return key("rewrite", *astuple(self), block, whiten)

    def names_subject(self, text: str) -> bool:
        return bool(_mention(self.subject).search(text))

    def with_name(self, name: str, text: str) -> str:
        """The text, with this name wherever it has the subject."""
        return _mention(self.subject).sub(lambda _: name, text)

    def varied(self, subject: str, like: str, prompt: str, added: Controls) -> "RewriteCase":
        """With whatever of these is given. A new subject takes the old one's place in its texts."""
        subject, controls = subject or self.subject, self.controls
        own_prompt = self.with_name(subject, self.prompt)
        if prompt not in ("", own_prompt):
            controls = standard(prompt)
        elif subject != self.subject:
            controls = tuple(
                (kind, self.with_name(subject, text))
                for kind, text in controls
                if kind != "reworded" or self.names_subject(text)
            )
        prompt = prompt or own_prompt
        # A text about the subject should change, so it cannot count as a side effect.
        fair = [c for c in controls if c[0] == "reworded" or not _mention(subject).search(c[1])]
        fair = [(kind, text) for kind, text in fair if text != prompt]
        return RewriteCase(subject, like or self.like, prompt, merged(tuple(fair), added))


def _mention(name: str) -> re.Pattern[str]:
    """“Ann” is not in “Anna”, but scripts without spaces have no such edges."""
    return re.compile(rf"(?<![a-z]){re.escape(name)}(?![a-z])", re.IGNORECASE)


@cache
def rewrite_examples() -> list[RewriteCase]:
    return [
        RewriteCase(
            each["subject"],
            each["like"],
            each["prompt"],
            tuple((kind, text) for kind in CONTROL_KINDS for text in each[kind]),
        )
        for each in tomllib.loads(asset("views/rewrite/examples.toml"))["example"]
    ]
