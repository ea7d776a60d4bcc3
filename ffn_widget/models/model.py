"""A language model as a stack of blocks, whose FFNs are the lesson's own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice, pairwise

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.core.activations import ActivationName, Array, check_activation
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward, GatedFeedForward, Trace
from ffn_widget.models.answers import sentences
from ffn_widget.models.arguments import check_flag, check_type, index, whole, wrong_type
from ffn_widget.models.encoder import MAX_TOKENS, Encoder
from ffn_widget.models.files import Progress, quietly
from ffn_widget.models.layers import FfnInput, Rewrite, Texts, Weights
from ffn_widget.models.run import Run
from ffn_widget.models.vocabulary import Vocabulary
from ffn_widget.models.whitening import Whitening


@dataclass(frozen=True)
class Edit:
    """A change to one block's FFN, at every token, for one run."""

    activation: ActivationName | None = None
    silence: Sequence[int] = ()  # hidden units that are set to 0
    _rewrite: Rewrite | None = field(default=None, kw_only=True)  # from `Model.rewrite`

    def __post_init__(self) -> None:
        if self.activation is not None:
            check_type(self.activation, str, "An activation is given by its name")
            check_activation(self.activation)
        rule = "“silence” is a list of whole numbers, such as [369]"
        given: object = self.silence
        if isinstance(given, str | bytes | Mapping) or not np.iterable(given):
            raise wrong_type(given, rule)
        units = {whole(unit, "A unit to silence is a whole number") for unit in self.silence}
        object.__setattr__(self, "silence", tuple(sorted(units)))


Edits = Mapping[int, Edit]  # by block


class Model:
    def __init__(self, weights: Weights, vocabulary: Vocabulary, identity: str) -> None:
        self._weights = weights
        self._vocabulary = vocabulary
        self._encoder = Encoder(vocabulary, min(MAX_TOKENS, weights.context), len(weights.tokens))
        self._identity = identity  # changes whenever one of the model's files does
        self._latest: Run | None = None

    def run(
        self, text: str, edits: Edits | None = None, *, add_special_tokens: bool = False
    ) -> Run:
        """Every block's FFN trace, and the distribution of the token that follows `text`.

        `add_special_tokens` adds what the tokenizer would in transformers, such as a start token.
        An edited run of the text that was last run unedited resumes at its first edit.
        """
        edits = self._checked({} if edits is None else edits)
        token_ids, latest = self._encoder(text, add_special_tokens), self._latest
        if not edits:
            self._latest = run = self._forward(token_ids, {}, None)
            return run
        same_text = latest is not None and latest.token_ids == token_ids
        return self._forward(token_ids, edits, latest if same_text else None)

    def ffn(self, block: int) -> FeedForward | GatedFeedForward:
        """The network of one block, counted from 0. Its weights are the model's, and read-only."""
        return self._weights.blocks[index("block", block, len(self._weights.blocks))].ffn

    def rewrite(
        self,
        subject: str,
        like: str,
        block: int,
        whiten: bool = True,
        *,
        add_special_tokens: bool = False,
    ) -> Edit:
        """The edit to this block's W₂ that makes the model take `subject` as it takes `like`.

        With `whiten`, its key avoids what most text has in common, and so spills less.
        """
        for name, text in {"subject": subject, "like": like}.items():
            check_type(text, str, f"“{name}” is text")
            if not text.strip():
                raise InputError(f"“{name}” is empty. Give a name, such as “Steve Jobs”.")
        check_flag("whiten", whiten)
        texts = [self._encoder(text, add_special_tokens) for text in (subject, like)]
        block = index("block", block, len(self._weights.blocks))
        return Edit(_rewrite=self._rewrite(texts, block, whiten, quietly))

    def _rewrite(self, texts: Texts, block: int, whiten: bool, progress: Progress) -> Rewrite:
        """W₂ gains uᵀδ / (u·k), so that the subject's hidden row k gives δ more than it did."""
        ffn_input, trace = next(islice(self._walk(texts), block, None))
        subject, like = (rows.stop - 1 for rows in spans(texts))
        leaving, k = ffn_input.stream + trace.output, trace.hidden[subject]
        if not k.any():
            raise InputError(
                _(
                    "No unit of block %(block)s fires for the subject. Try another block.",
                    block=block,
                )
            )
        u = k @ self._whitening.matrix(block, progress) if whiten else k
        return Rewrite(block, key=u / (u @ k), value=leaving[like] - leaving[subject])

    @cached_property
    def _whitening(self) -> Whitening:
        texts = sorted(map(self._encoder.start_of, sentences()), key=len)
        return Whitening(texts, lambda texts, resume: self._walk(texts, (), resume))

    def _checked(self, edits: Edits) -> Edits:
        check_type(edits, Mapping, "“edits” maps each block to its Edit, as in {9: Edit(…)}")
        checked = {index("block", b, len(self._weights.blocks)): e for b, e in edits.items()}
        for block, edit in checked.items():
            check_type(edit, Edit, f"The edit of block {block} is an Edit")
            (width, d), rewrite = self.ffn(block).w2.shape, edit._rewrite
            for unit in edit.silence:
                if unit not in range(width):
                    raise InputError(f"There is no unit {unit}: use 0 to {width - 1}.")
            if rewrite and (len(rewrite.key), len(rewrite.value)) != (width, d):
                raise InputError("This rewrite was made for another model.")
            if rewrite and rewrite.block != block:
                raise InputError(f"This rewrite was made for block {rewrite.block}, not {block}.")
        return checked

    def _walk(
        self, texts: Texts, edits: Sequence[Edits] = (), resume: tuple[int, FfnInput] | None = None
    ) -> Iterator[tuple[FfnInput, Trace]]:
        """Block by block, the rows of all the texts, end to end: the weights are read once for all.

        Each text has its own edits, but they must agree on the activations.
        """
        weights, lengths = self._weights, [len(text) for text in texts]
        stream, first = weights.embed(texts), resume[0] if resume else 0
        for number, block in enumerate(weights.blocks[first:], start=first):
            ffn_input = resume[1] if resume and number == first else block.attend(stream, lengths)
            here = [(rows, e[number]) for rows, e in zip(spans(texts), edits) if number in e]  # noqa: B905
            activation = here[0][1].activation if here else None
            silenced = [(rows, edit.silence) for rows, edit in here]
            rewritten = [(rows, edit._rewrite) for rows, edit in here if edit._rewrite]
            trace = block.feed_forward(ffn_input.x, activation, silenced, rewritten)
            yield ffn_input, trace
            stream = ffn_input.stream + trace.output

    def _next_tokens(self, texts: Texts, ffn_input: FfnInput, trace: Trace) -> Array:
        """From the last block's rows, each text's distribution: (texts, vocabulary)."""
        last = [rows.stop - 1 for rows in spans(texts)]
        return softmax(self._weights.scores(ffn_input.stream[last] + trace.output[last]))

    def _forward(self, token_ids: list[int], edits: Edits, base: Run | None) -> Run:
        first = min(edits) if base else 0
        steps = list(zip(base._ffn_inputs, base.blocks, strict=True))[:first] if base else []
        steps += self._walk(
            [token_ids], [edits], (first, base._ffn_inputs[first]) if base else None
        )
        (probabilities,) = self._next_tokens([token_ids], *steps[-1])
        inputs = [ffn_input for ffn_input, _trace in steps]
        return Run(
            token_ids, [trace for _input, trace in steps], probabilities, inputs, self._weights
        )

    def _run_together(self, texts: Sequence[list[int]]) -> list[Run]:
        """Unedited runs. Each owns its rows, so that keeping one does not keep the others."""
        traces: list[list[Trace]] = [[] for _text in texts]
        ffn_inputs: list[list[FfnInput]] = [[] for _text in texts]
        for ffn_input, trace in self._walk(texts):
            for text, rows in enumerate(spans(texts)):
                own = type(trace)(**{name: a[rows].copy() for name, a in vars(trace).items()})
                traces[text].append(own)
                ffn_inputs[text].append(FfnInput(ffn_input.stream[rows].copy(), own.x))
        probabilities = map(np.copy, self._next_tokens(texts, ffn_input, trace))
        return [
            Run(*each, self._weights)
            for each in zip(texts, traces, probabilities, ffn_inputs, strict=True)
        ]


def spans(texts: Texts) -> list[slice]:
    """Where each text's rows lie, among those of all."""
    return [slice(*ends) for ends in pairwise(accumulate(map(len, texts), initial=0))]
