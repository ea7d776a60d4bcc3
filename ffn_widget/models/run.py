"""One text's way through a model, and how much each sublayer adds to a token's score."""

from dataclasses import dataclass, field

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.network import Trace
from ffn_widget.models.arguments import index
from ffn_widget.models.layers import FfnInput, Weights


@dataclass(frozen=True, eq=False)
class Contributions:
    """Together these are a token's score, less the mean score of all tokens."""

    attention: Array  # (blocks,)
    ffn: Array  # (blocks,)
    rest: float  # the embedding, and the final norm's bias


@dataclass(frozen=True, eq=False)
class Run:
    token_ids: list[int]
    blocks: list[Trace]
    probabilities: Array  # (vocabulary,), for the next token
    _ffn_inputs: list[FfnInput] = field(repr=False)
    _weights: Weights = field(repr=False)

    def contributions(self, token_id: int) -> Contributions:
        """What each attention and each FFN adds directly to this next token's score."""
        weights, stream = self._weights, self._last_rows().astype(np.float64)
        token_id = index("token", token_id, len(weights.unembedding))
        towards = weights.unembedding[token_id] - weights.mean_unembedding
        addends = np.diff(stream, axis=0, prepend=0)
        shares = addends @ weights.final_norm.direction(stream[-1], towards)
        bias = 0 if weights.final_norm.shift is None else weights.final_norm.shift @ towards
        return Contributions(shares[1::2], shares[2::2], float(shares[0] + bias))

    def _last_rows(self) -> Array:
        """The last token's embedding, then its row after each sublayer: (1 + 2 * blocks, d)."""
        rows = [self._weights.embed([self.token_ids])[-1]]
        for ffn_input, trace in zip(self._ffn_inputs, self.blocks, strict=True):
            rows += [ffn_input.stream[-1], ffn_input.stream[-1] + trace.output[-1]]
        return np.array(rows)
