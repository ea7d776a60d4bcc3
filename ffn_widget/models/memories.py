"""A hidden unit read as a memory: the texts that it fires on, and the tokens that it promotes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ffn_widget.models.files import Progress
from ffn_widget.models.model import Model

CONTEXTS = 4
PROMOTED = 8
_WORDS_BEFORE = 8  # tokens of a context that are shown before the one that fires


class Memories:
    """Runs the sentences once, and keeps only each unit's most extreme places in them."""

    def __init__(self, model: Model, sentences: Sequence[str], progress: Progress) -> None:
        self._model = model
        by_length = defaultdict(list)
        for sentence in sentences:
            token_ids = model._vocabulary.encode(sentence)[: model._weights.context]
            by_length[len(token_ids)].append(token_ids)
        self._texts: list[list[int]] = []
        # Each is (blocks, sign, texts, width): a text's most extreme value, and where it lies.
        peaks, places = [], []
        for batch in by_length.values():
            progress(f"Reading {len(sentences)} sentences", len(self._texts) / len(sentences))
            self._texts += batch
            # The first token is left out: with nothing before it, many units are extreme there.
            rows = [
                hidden.reshape(len(batch), len(batch[0]), -1)[:, 1:]
                for hidden in model._hidden_rows(np.array(batch))
            ]
            peaks.append(np.array([[h.max(1), -h.min(1)] for h in rows], dtype=np.float32))
            places.append(np.array([[h.argmax(1), h.argmin(1)] for h in rows], dtype=np.uint8) + 1)
        self._best = [
            _best_texts([p[block] for p in peaks], [p[block] for p in places])
            for block in range(len(model._weights.blocks))
        ]

    def contexts(self, block: int, unit: int, sign: int) -> list[list[Any]]:
        """The text before, the token, and the unit's value there; the most extreme first."""
        readable, found = self._model._vocabulary.readable, []
        for text, place, peak in zip(*(a[int(sign < 0), :, unit] for a in self._best[block])):  # noqa: B905
            token_ids, first = self._texts[text], max(0, int(place) - _WORDS_BEFORE)
            before = ("…" if first else "") + readable(*token_ids[first:place])
            found.append([before, readable(token_ids[place]), round(sign * float(peak), 1)])
        return found


def _best_texts(peaks: list[Any], places: list[Any]) -> tuple[Any, Any, Any]:
    peak, place = np.concatenate(peaks, axis=1), np.concatenate(places, axis=1)
    texts = np.argsort(-peak, axis=1, kind="stable")[:, :CONTEXTS].astype(np.int16)
    return texts, np.take_along_axis(place, texts, 1), np.take_along_axis(peak, texts, 1)


def promoted(model: Model, block: int, unit: int, sign: int) -> list[str]:
    """The tokens whose scores the unit's output row raises most, were it to reach the end."""
    weights = model._weights
    row = sign * weights.blocks[block].ffn.w2[unit]
    scores = weights.unembedding @ (weights.final_norm.centred(row) * weights.final_norm.gain)
    best = np.argpartition(-scores, PROMOTED)[:PROMOTED]
    return [model._vocabulary.readable(i) for i in best[np.argsort(-scores[best])]]
