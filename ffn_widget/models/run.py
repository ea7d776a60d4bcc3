"""One text's way through a model, and how much each sublayer adds to a token's score."""

from dataclasses import dataclass, field

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.network import Trace
from ffn_widget.models.arguments import index
from ffn_widget.models.layers import Step, Weights


@dataclass(frozen=True, eq=False)
class Contributions:
    """Together these are a token's score, less the mean score of all tokens."""

    attention: Array  # (blocks,)
    ffn: Array  # (blocks,)
    rest: float  # the embedding, and the final norm's bias


@dataclass(frozen=True, eq=False)
class Run:
    token_ids: list[int]
    probabilities: Array  # (vocabulary,), for the next token
    steps: list[Step] = field(repr=False)
    weights: Weights = field(repr=False)

    @property
    def blocks(self) -> list[Trace]:
        return [step.trace for step in self.steps]

    @property
    def nbytes(self) -> int:
        rows = [self.steps[0].attended, *vars(self.steps[0].trace).values()]
        return len(self.steps) * sum(each.nbytes for each in rows) + self.probabilities.nbytes

    def contributions(self, token_id: int) -> Contributions:
        """What each attention and each FFN adds directly to this next token's score."""
        weights, stream = self.weights, self.last_rows().astype(np.float64)
        token_id = index("token", token_id, len(weights.unembedding))
        towards = weights.unembedding[token_id] - weights.mean_unembedding
        addends = np.diff(stream, axis=0, prepend=0)
        shares = addends @ weights.final_norm.direction(stream[-1], towards)
        bias = 0 if weights.final_norm.shift is None else weights.final_norm.shift @ towards
        return Contributions(shares[1::2], shares[2::2], float(shares[0] + bias))

    def last_rows(self) -> Array:
        """The last token's embedding, then its row after each sublayer: (1 + 2 * blocks, d)."""
        rows = [self.weights.embed([self.token_ids])[-1]]
        for step in self.steps:
            rows += [step.attended[-1], step.leaving[-1]]
        return np.array(rows)
