"""What the questions about all of a model's prompts share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from cachetools.func import lru_cache

from ffn_widget.core.activations import Array
from ffn_widget.models.answers import sentences, significant
from ffn_widget.models.contexts import UnitContexts
from ffn_widget.models.experiments import NOTICEABLE
from ffn_widget.models.model import Edits, Model

PROMOTED = 8


class ModelAnalysis:
    def __init__(self, model: Model) -> None:
        self.model, self.encoder = model, model.encoder
        self.contexts = UnitContexts(model, sentences())
        self.promoted = lru_cache(maxsize=4096)(self._promoted)
        # A learner tries one edit after another on the same controls.
        self.unedited = lru_cache(maxsize=4)(self.next_tokens)

    def next_tokens(self, texts: Sequence[str], edits: Sequence[Edits] = ()) -> Array:
        """The distribution that follows each text, under its own edits: (texts, vocabulary)."""
        return self.model.next_tokens([self.encoder(text) for text in texts], edits)

    def changes(self, before: Array, after: Array, followed: int) -> list[list[Any]]:
        """Every word that a verdict may need, with its two chances. The followed word is first.

        The others are the likeliest word before and after, and all whose chance moves noticeably.
        """
        moved = np.flatnonzero(np.abs(after - before) >= NOTICEABLE - 0.001)  # less the rounding
        words = dict.fromkeys(
            [followed, int(before.argmax()), int(after.argmax()), *moved.tolist()]
        )
        readable = self.model.vocabulary.readable
        return [[readable(w), significant(before[w]), significant(after[w])] for w in words]

    def _promoted(self, block: int, unit: int, sign: int) -> list[str]:
        """The tokens whose scores the unit's output row raises most, were it to reach the end."""
        weights, row = self.model.weights, sign * self.model.ffn(block).w2[unit]
        scores = weights.unembedding @ (weights.final_norm.centred(row) * weights.final_norm.gain)
        return [self.model.vocabulary.readable(i) for i in largest(scores, PROMOTED)]


def largest(values: Array, count: int) -> list[int]:
    """The places of the largest values, in order, without sorting the rest."""
    best = np.argpartition(-values, min(count, len(values)) - 1)[:count]
    return [int(place) for place in best[np.argsort(-values[best], kind="stable")]]
