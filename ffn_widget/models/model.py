"""A language model as a stack of blocks, whose FFNs are the lesson's own."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from ffn_widget.core.activations import ActivationName, Array, check_activation
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward, GatedFeedForward, Trace
from ffn_widget.errors import InputError, quoted
from ffn_widget.models.layers import FfnInput, Weights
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


Edits = Mapping[int, Edit]  # by block
Texts = Sequence[Sequence[int]]  # each one's token ids


@dataclass(frozen=True, eq=False)
class Run:
    token_ids: list[int]
    blocks: list[Trace]
    probabilities: Array  # (vocabulary,), for the next token
    _ffn_inputs: list[FfnInput] = field(repr=False)


class Model:
    def __init__(self, weights: Weights, vocabulary: Vocabulary, identity: str) -> None:
        self._weights = weights
        self._vocabulary = vocabulary
        self._identity = identity  # changes whenever one of the model's files does
        self._latest: Run | None = None

    def run(
        self, text: str, edits: Edits | None = None, *, add_special_tokens: bool = False
    ) -> Run:
        """Every block's FFN trace, and the distribution of the token that follows `text`.

        `add_special_tokens` adds what the tokenizer would in transformers, such as a start token.
        An edited run of the text that was last run unedited resumes at its first edit.
        """
        token_ids, latest = self._encode(text, add_special_tokens), self._latest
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
        rows = self._weights.unembedding
        return np.full(len(rows), 1 / len(rows), dtype=rows.dtype) @ rows

    def _encode(self, text: str, add_special_tokens: bool = True) -> list[int]:
        limit, known = min(MAX_TOKENS, self._weights.context), len(self._weights.tokens)
        check_length(text)
        token_ids = self._vocabulary.encode(text, add_special_tokens)
        if not 1 <= len(token_ids) <= limit:
            raise InputError(f"The prompt has {len(token_ids)} tokens. It needs from 1 to {limit}.")
        if max(token_ids) >= known:
            raise InputError(
                f"The tokenizer gives {quoted(self._vocabulary.readable(max(token_ids)))} the id "
                f"{max(token_ids):,}, but the model knows only {known:,} tokens."
            )
        return token_ids

    def _check(self, edits: Mapping[int, Edit]) -> None:
        for index, edit in edits.items():
            width = len(self.ffn(index).w2)
            for unit in edit.silence:
                if unit not in range(width):
                    raise InputError(f"There is no unit {unit}: use 0 to {width - 1}.")

    def _walk(
        self, texts: Texts, edits: Sequence[Edits] = (), resume: tuple[int, FfnInput] | None = None
    ) -> Iterator[tuple[FfnInput, Trace]]:
        """Block by block, the rows of all the texts, end to end: the weights are read once for all.

        Each text has its own edits, but they must agree on the activations.
        """
        weights, lengths = self._weights, [len(text) for text in texts]
        stream = weights.tokens[np.concatenate(texts)]
        if weights.positions is not None:
            stream += np.concatenate([weights.positions[:length] for length in lengths])
        first = resume[0] if resume else 0
        for index, block in enumerate(weights.blocks[first:], start=first):
            ffn_input = resume[1] if resume and index == first else block.attend(stream, lengths)
            here = [(rows, e[index]) for rows, e in zip(spans(texts), edits) if index in e]  # noqa: B905
            activation = here[0][1].activation if here else None
            trace = block.feed_forward(ffn_input.x, activation, [(r, e.silence) for r, e in here])
            yield ffn_input, trace
            stream = ffn_input.stream + trace.output

    def _next_tokens(self, texts: Texts, ffn_input: FfnInput, trace: Trace) -> Array:
        """From the last block's rows, each text's distribution: (texts, vocabulary)."""
        last = [rows.stop - 1 for rows in spans(texts)]
        rows = self._weights.final_norm(ffn_input.stream[last] + trace.output[last])
        logits = np.ascontiguousarray((self._weights.unembedding @ rows.T).T)
        if not np.isfinite(logits).all():
            raise InputError("The model’s scores are not finite numbers. Are its weights damaged?")
        return softmax(logits)

    def _forward(self, token_ids: list[int], edits: Edits, base: Run | None) -> Run:
        first = min(edits) if base else 0
        steps = list(zip(base._ffn_inputs, base.blocks, strict=True))[:first] if base else []
        steps += self._walk(
            [token_ids], [edits], (first, base._ffn_inputs[first]) if base else None
        )
        (probabilities,) = self._next_tokens([token_ids], *steps[-1])
        return Run(token_ids, [t for _, t in steps], probabilities, [m for m, _ in steps])

    def _run_together(self, texts: Sequence[list[int]]) -> list[Run]:
        """Unedited runs. Each owns its rows, so that keeping one does not keep the others."""
        traces: list[list[Trace]] = [[] for _ in texts]
        ffn_inputs: list[list[FfnInput]] = [[] for _ in texts]
        for ffn_input, trace in self._walk(texts):
            for text, rows in enumerate(spans(texts)):
                own = type(trace)(**{name: a[rows].copy() for name, a in vars(trace).items()})
                traces[text].append(own)
                ffn_inputs[text].append(FfnInput(ffn_input.stream[rows].copy(), own.x))
        probabilities = map(np.copy, self._next_tokens(texts, ffn_input, trace))
        return list(map(Run, texts, traces, probabilities, ffn_inputs))


def spans(texts: Texts) -> list[slice]:
    """Where each text's rows lie, among those of all."""
    return [slice(*ends) for ends in pairwise(accumulate(map(len, texts), initial=0))]
