"""What all questions to one model share, so that a further prompt costs little but its run."""

import dataclasses
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.network import FeedForward, GatedFeedForward, Linear
from ffn_widget.models.answers import SILENCED, Swap, sentences
from ffn_widget.models.files import Progress, quietly
from ffn_widget.models.memories import Memories
from ffn_widget.models.model import Edit, Edits, Model
from ffn_widget.models.run import Run

PROMOTED = 8

Unit = tuple[int, int]  # its block, and its number there
Pusher = tuple[int, int, float]  # and its push
Tokens = tuple[int, ...]


def edits_for(silenced: Sequence[Unit], swap: Swap) -> Edits:
    activations = dict([swap] if swap else [])
    return {
        block: Edit(activations.get(block), [unit for b, unit in silenced if b == block])
        for block in {*activations, *(b for b, _unit in silenced)}
    }


class ModelAnalysis:
    def __init__(self, model: Model, progress: Progress = quietly) -> None:
        self.model, self._weights, self.progress = model, model.weights, progress
        self.encoder = model.encoder
        self.memories = Memories(model, sentences())
        # An entry of these has a bounded size: a few tokens.
        self.promoted = lru_cache(maxsize=4096)(self._promoted)
        self.first_choices = lru_cache(maxsize=64)(self._first_choices)

    def pushers(self, run: Run) -> list[Pusher]:
        """What each unit at the last token adds to the predicted token's lead over the average.

        This is the direct path alone: what later blocks make of a unit's output is not counted.
        """
        weights = self._weights
        output = weights.unembedding[run.probabilities.argmax()] - weights.mean_unembedding
        towards = weights.final_norm.direction(run.last_rows()[-1], output)
        worth = np.array([block.ffn.w2 @ towards for block in weights.blocks])
        pushes = np.array([trace.hidden[-1] for trace in run.blocks]) * worth
        order, width = largest(pushes.ravel(), SILENCED[-1]), pushes.shape[1]
        return [(i // width, i % width, float(pushes.flat[i])) for i in order]

    def chances(
        self, texts: tuple[Tokens, ...], silenced: Sequence[Sequence[Unit]], swap: Swap
    ) -> Array:
        """Each text's next token, (texts, vocabulary), without its own units and with the swap."""
        return self.model.next_tokens(texts, [edits_for(s, swap) for s in silenced], self.progress)

    def unedited(self, texts: tuple[Tokens, ...]) -> list[Array]:
        return list(self.chances(texts, [[]] * len(texts), None)) if texts else []

    def _first_choices(self, texts: tuple[Tokens, ...]) -> list[tuple[int, float]]:
        return [(int(row.argmax()), float(row.max())) for row in self.unedited(texts)]

    def _promoted(self, block: int, unit: int, sign: int) -> list[str]:
        """The tokens whose scores the unit's output row raises most, were it to reach the end."""
        norm, row = self._weights.final_norm, sign * self._weights.blocks[block].ffn.w2[unit]
        scores = self._weights.unembedding @ (norm.centred(row) * norm.gain)
        return [self.model.vocabulary.readable(i) for i in largest(scores, PROMOTED)]

    def bare(self, block: int) -> tuple[FeedForward | GatedFeedForward, Linear | None]:
        """The FFN with no activation, and its merged layer. float32 would blur their likeness."""
        ffn = self._weights.blocks[block].ffn
        arrays = {n: w.astype(np.float64) for n, w in vars(ffn).items() if n != "activation"}
        bare = dataclasses.replace(ffn, **arrays, activation="none")
        return bare, bare.collapse() if isinstance(bare, FeedForward) else None


def largest(values: Array, count: int) -> list[int]:
    """The places of the largest values, in order, without sorting the rest."""
    best = np.argpartition(-values, min(count, len(values)) - 1)[:count]
    return [int(place) for place in best[np.argsort(-values[best], kind="stable")]]
