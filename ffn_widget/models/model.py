"""A language model as a stack of blocks, whose FFNs are the lesson's own."""

import dataclasses
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ffn_widget.core.activations import ActivationName, Array, check_activation
from ffn_widget.core.block import layer_norm, softmax
from ffn_widget.core.network import FeedForward, GatedFeedForward, Trace
from ffn_widget.errors import InputError, quoted
from ffn_widget.models.vocabulary import Vocabulary

MAX_TOKENS = 128
MAX_CHARACTERS = 2000


def check_length(text: str) -> None:
    """What can be refused without the model."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The prompt has {len(text):,} characters. "
            f"The limit is {MAX_TOKENS} tokens, in {MAX_CHARACTERS:,} characters."
        )


@dataclass(frozen=True)
class Edit:
    """A change to one block's FFN, at every token, for one run."""

    activation: ActivationName | None = None
    silence: Sequence[int] = ()  # hidden units that are set to 0

    def __post_init__(self) -> None:
        if self.activation is not None:
            check_activation(self.activation)
        object.__setattr__(self, "silence", tuple(sorted(set(map(operator.index, self.silence)))))


@dataclass(frozen=True, eq=False)
class Norm:
    normalise: Callable[[Array, float], Array]
    eps: float
    gain: Array  # (d,)
    shift: Array | float = 0.0

    def __call__(self, x: Array) -> Array:
        return self.normalise(x, self.eps) * self.gain + self.shift

    def centred(self, row: Array) -> Array:
        """The row as this norm sees it before scaling: a layer norm takes its mean away."""
        return row - row.mean() if self.normalise is layer_norm else row


@dataclass(frozen=True, eq=False)
class Block:
    attention_norm: Norm
    # Takes the rows of one or more equally long texts, and that length.
    attention: Callable[[Array, int], Array]
    ffn_norm: Norm
    ffn: FeedForward | GatedFeedForward

    def attend(self, stream: Array, length: int) -> Array:
        return stream + self.attention(self.attention_norm(stream), length)

    def feed_forward(self, stream: Array, edit: Edit | None = None) -> Trace:
        ffn = self.ffn
        if edit and edit.activation:
            ffn = dataclasses.replace(ffn, activation=edit.activation)
        trace = ffn.trace(self.ffn_norm(stream))
        if edit and edit.silence:
            units = list(edit.silence)
            trace.output[:] -= trace.hidden[:, units] @ ffn.w2[units]
            trace.hidden[:, units] = 0
        for rows in vars(trace).values():  # An edited run shares the traces before its edit.
            rows.flags.writeable = False
        return trace


@dataclass(frozen=True, eq=False)
class Weights:
    tokens: Array  # (vocabulary, d)
    positions: Array | None  # (context, d), where they are learned
    blocks: Sequence[Block]
    final_norm: Norm
    unembedding: Array  # (vocabulary, d)
    context: int


@dataclass(frozen=True, eq=False)
class Run:
    token_ids: list[int]
    blocks: list[Trace]
    probabilities: Array  # (vocabulary,), for the next token
    # The residual stream as each block's FFN found it: where an edited run resumes.
    _streams: list[Array] = field(repr=False)


class Model:
    def __init__(self, weights: Weights, vocabulary: Vocabulary) -> None:
        self._weights = weights
        self._vocabulary = vocabulary
        self._latest: Run | None = None

    def run(self, text: str, edits: Mapping[int, Edit] | None = None) -> Run:
        """Every block's FFN trace, and the distribution of the token that follows `text`.

        An edited run of the text that was last run unedited resumes at its first edit.
        """
        token_ids, latest = self._encode(text), self._latest
        if not edits:
            self._latest = run = self._forward(token_ids, {}, None)
            return run
        self._check(edits)
        same_text = latest is not None and latest.token_ids == token_ids
        return self._forward(token_ids, edits, latest if same_text else None)

    def ffn(self, block: int) -> FeedForward | GatedFeedForward:
        """The network of one block, counted from 0. Its weights are the model's, and read-only."""
        blocks = self._weights.blocks
        if isinstance(block, bool) or not isinstance(block, int | np.integer):
            raise InputError(
                f"A block is a whole number from 0 to {len(blocks) - 1}, "
                f"not the {type(block).__name__} {quoted(block)}."
            )
        if block not in range(len(blocks)):
            raise InputError(f"There is no block {quoted(block)}: use 0 to {len(blocks) - 1}.")
        return blocks[block].ffn

    @cached_property
    def _average_token(self) -> Array:
        row: Array = self._weights.unembedding.mean(axis=0)
        return row

    def _encode(self, text: str) -> list[int]:
        limit = min(MAX_TOKENS, self._weights.context)
        check_length(text)
        token_ids = self._vocabulary.encode(text)
        if not 1 <= len(token_ids) <= limit:
            raise InputError(f"The prompt has {len(token_ids)} tokens. It needs from 1 to {limit}.")
        return token_ids

    def _check(self, edits: Mapping[int, Edit]) -> None:
        for index, edit in edits.items():
            width = len(self.ffn(index).w2)
            for unit in edit.silence:
                if unit not in range(width):
                    raise InputError(f"There is no unit {unit}: use 0 to {width - 1}.")

    def _embed(self, token_ids: NDArray[np.int64]) -> Array:
        """(texts, length) -> (texts * length, d)"""
        rows = self._weights.tokens[token_ids]
        if self._weights.positions is not None:
            rows += self._weights.positions[: token_ids.shape[1]]
        return rows.reshape(token_ids.size, -1)

    def _forward(self, token_ids: list[int], edits: Mapping[int, Edit], base: Run | None) -> Run:
        first = min(edits) if base else 0
        traces, streams = (base.blocks[:first], base._streams[:first]) if base else ([], [])
        stream = self._embed(np.array([token_ids]))
        for index, block in enumerate(self._weights.blocks[first:], start=first):
            resuming = base is not None and index == first
            stream = (
                base._streams[index] if base and resuming else block.attend(stream, len(token_ids))
            )
            streams.append(stream)
            traces.append(block.feed_forward(stream, edits.get(index)))
            stream = stream + traces[-1].output
        logits = self._weights.unembedding @ self._weights.final_norm(stream[-1])
        return Run(token_ids, traces, softmax(logits), streams)

    def _hidden_rows(self, token_ids: NDArray[np.int64]) -> Iterator[Array]:
        """Block by block, the hidden rows of many equally long texts: (texts * length, width)."""
        stream = self._embed(token_ids)
        for block in self._weights.blocks:
            stream = block.attend(stream, token_ids.shape[1])
            trace = block.feed_forward(stream)
            yield trace.hidden
            stream = stream + trace.output
