"""What a rewrite does to its prompt and its controls, as plain data that can be recorded."""

import random
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.models.answers import DRAWS, significant
from ffn_widget.models.layers import Rewrite
from ffn_widget.models.model import Edit
from ffn_widget.models.model_analysis import ModelAnalysis, largest
from ffn_widget.models.rewrites import DRAWN_NUMBERS, RewriteCase


def analyse_rewrite(
    shared: ModelAnalysis, case: RewriteCase, block: int, whiten: bool
) -> dict[str, Any]:
    """The prompt and its rewordings follow the new word. Any other control follows its own."""
    subject, like = shared.encoder(case.subject), shared.encoder(case.like)
    rewrite = shared.model.rewrite_tokens(subject, like, block, whiten)
    kinds, texts = zip(("reworded", case.prompt), *case.controls, strict=True)
    about_like = case.with_name(case.like, case.prompt)
    wanted, *before = shared.unedited((about_like, *texts))
    word = int(wanted.argmax()) if about_like == case.prompt else standing_out(wanted, before[0])
    rewrites = [rewrite] * len(texts) + [with_random_value(rewrite, n) for n in range(DRAWS)]
    edits = [{block: Edit(rewrite=each)} for each in rewrites]
    after = shared.next_tokens([*texts, *[case.prompt] * DRAWS], edits)
    edited, *controls = (
        shared.changes(old, new, word if kind == "reworded" else int(old.argmax()))
        for kind, old, new in zip(kinds, before, after[: len(texts)], strict=True)
    )
    return {
        "edited": edited,
        "controls": controls,
        "random": [significant(row[word]) for row in after[len(texts) :]],
        "goal": significant(wanted[word]),
        "one_token": min(len(subject), len(like)) == 1,
        "shape": [len(rewrite.key), len(rewrite.value)],
        "key": _scaled(rewrite.key[largest(np.abs(rewrite.key), DRAWN_NUMBERS)]),
        "value": _scaled(rewrite.value[:DRAWN_NUMBERS]),
    }


def _scaled(numbers: Array) -> list[float]:
    return [round(float(each), 2) for each in numbers / (np.abs(numbers).max() or 1)]


def standing_out(wanted: Array, usual: Array) -> int:
    """Of the words that gain 5 points, one that multiplies. The largest gain is often “the”.

    If no word gains that much, it is the one that gains most.
    """
    p, q = np.maximum([wanted, usual], 1e-12)
    return int(np.where(p - q >= 0.05, 1 + p * np.log(p / q) ** 2, p - q).argmax())


def with_random_value(rewrite: Rewrite, draw: int) -> Rewrite:
    """The value keeps its length, in a random direction. `random()` is the same in every Python."""
    dice, normal = random.Random(draw), NormalDist()
    value = np.array([normal.inv_cdf(dice.random()) for _number in rewrite.value], np.float32)
    return replace(rewrite, value=value * np.linalg.norm(rewrite.value) / np.linalg.norm(value))
