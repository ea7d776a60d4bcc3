"""What a view says of itself in its about.toml, which can be read without building the view."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Literal

from ffn_widget.common.language import N_
from ffn_widget.common.resources import asset

# What a teacher may bring. A browser's Python has none of it but the quiz.
Material = Literal["network", "gated network", "models", "quiz"]


@dataclass(frozen=True)
class About:
    question: str  # the view's heading, with which the view before it ends
    shows: Material | None = None  # what takes the place of the view's own content, if it is given


@cache
def about(view: str) -> About:
    given = tomllib.loads(asset(f"views/{view}/about.toml"))
    return About(N_(given.pop("question")), **given)
