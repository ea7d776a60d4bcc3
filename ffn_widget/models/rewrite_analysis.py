"""What a rewrite does to its prompt and its controls, as plain data that can be recorded."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.models.answers import DRAWS, significant
from ffn_widget.models.files import Progress, quietly
from ffn_widget.models.layers import Rewrite
from ffn_widget.models.model import Edit, Edits, Model
from ffn_widget.models.model_analysis import largest
from ffn_widget.models.rewrites import RewriteCase

KEY_UNITS, VALUE_NUMBERS = 8, 24  # the part of the outer product that is drawn


class RewriteAnalysis:
    """An edit lives only while its answer is made. The model is never changed."""

    def __init__(self, model: Model, progress: Progress = quietly) -> None:
        self._model, self._progress = model, progress
        self._before = lru_cache(maxsize=64)(self._run_unedited)

    def __call__(self, case: RewriteCase, block: int, whiten: bool) -> dict[str, Any]:
        model, readable = self._model, self._model.vocabulary.readable
        names = [model.encoder(name) for name in (case.subject, case.like)]
        rewrite = model.rewrite_tokens(names[0], names[1], block, whiten, self._progress)
        words, before, goal = self._before(case)
        texts = [case.prompt, *(text for _kind, text in case.controls), *[case.prompt] * DRAWS]
        rewrites = [rewrite] * len(words) + [_aimless(rewrite, draw) for draw in range(DRAWS)]
        rows = self._next_tokens(texts, [{block: Edit(rewrite=each)} for each in rewrites])
        followed = zip(rows, [*words, *[words[0]] * DRAWS], strict=True)
        units = largest(np.abs(rewrite.key), KEY_UNITS)
        return {
            "words": [readable(word) for word in words],
            "before": before,
            "after": [significant(row[word]) for row, word in followed],
            "goal": goal,
            "leader": [readable(int(rows[0].argmax())), significant(rows[0].max())],
            "one_token": min(map(len, names)) == 1,
            "shape": [len(rewrite.key), len(rewrite.value)],
            "key": [significant(rewrite.key[unit]) for unit in units],
            "value": [significant(number) for number in rewrite.value[:VALUE_NUMBERS]],
        }

    def _run_unedited(self, case: RewriteCase) -> tuple[list[int], list[float], float]:
        """The word that is followed in the prompt and in each control, and its chance there.

        The prompt's, and a rewording's, is the one that stands out if the prompt is about `like`
        instead. Its chance in that prompt comes last. Any other control's is its own prediction.
        """
        texts = [case.with_name(case.like, case.prompt), case.prompt]
        wanted, *rows = self._next_tokens([*texts, *(text for _kind, text in case.controls)], ())
        word = int(rows[0].argmax()) if texts[0] == texts[1] else _standing_out(wanted, rows[0])
        kinds = ["reworded", *(kind for kind, _text in case.controls)]
        words = [
            word if kind == "reworded" else int(row.argmax())
            for kind, row in zip(kinds, rows, strict=True)
        ]
        before = [significant(row[each]) for row, each in zip(rows, words, strict=True)]
        return words, before, significant(wanted[word])

    def _next_tokens(self, prompts: Sequence[str], edits: Sequence[Edits]) -> Array:
        texts = [self._model.encoder(prompt) for prompt in prompts]
        return self._model.next_tokens(texts, edits, self._progress)


def _standing_out(wanted: Array, usual: Array) -> int:
    """Of the words that gain 5 points, one that multiplies. The largest gain is often “the”."""
    p, q = np.maximum([wanted, usual], 1e-12)
    return int(np.where(p - q >= 0.05, 1 + p * np.log(p / q) ** 2, p - q).argmax())


def _aimless(rewrite: Rewrite, draw: int) -> Rewrite:
    """The value's length, in a random direction. `random()` is the same in every Python."""
    dice, normal = random.Random(draw), NormalDist()
    value = np.array([normal.inv_cdf(dice.random()) for _number in rewrite.value], np.float32)
    return replace(rewrite, value=value * np.linalg.norm(rewrite.value) / np.linalg.norm(value))
