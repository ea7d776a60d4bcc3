"""A language model as a stack of blocks, whose FFNs are the lesson's own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.core.activations import ActivationName, Array, check_activation
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.jobs.progress import report
from ffn_widget.models.answers import sentences
from ffn_widget.models.arguments import check_flag, check_type, index, whole, wrong_type
from ffn_widget.models.encoder import MAX_TOKENS, Encoder
from ffn_widget.models.layers import Rewrite, Step, Texts, Weights, spans
from ffn_widget.models.run import Run
from ffn_widget.models.vocabulary import Vocabulary
from ffn_widget.models.whitening import Whitening


@dataclass(frozen=True)
class Edit:
    """A change to one block's FFN, at every token, for one run."""

    activation: ActivationName | None = None
    silence: Sequence[int] = ()  # hidden units that are set to 0
    rewrite: Rewrite | None = field(default=None, kw_only=True)  # from `Model.rewrite`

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

    def apply(self, hidden: Array, output: Array, w2: Array) -> None:
        """Changes one text's rows in place, to what the edited FFN would have given."""
        units = list(self.silence)
        output -= hidden[:, units] @ w2[units]
        hidden[:, units] = 0
        if self.rewrite:  # This is h(W₂ + keyᵀvalue), without a second W₂.
            output += np.outer(hidden @ self.rewrite.key, self.rewrite.value)


Edits = Mapping[int, Edit]  # by block


class Model:
    """`run`, `ffn` and `rewrite` are for users. The other methods do not check their arguments."""

    def __init__(self, weights: Weights, vocabulary: Vocabulary, name: str, identity: str) -> None:
        self.weights, self.vocabulary, self.name = weights, vocabulary, name
        self.encoder = Encoder(vocabulary, min(MAX_TOKENS, weights.context), len(weights.tokens))
        self.identity = identity  # It changes whenever the model does.

    def run(
        self, text: str, edits: Edits | None = None, *, add_special_tokens: bool = False
    ) -> Run:
        """Every block's FFN trace, and the distribution of the token that follows `text`.

        `add_special_tokens` adds what the tokenizer would in transformers, such as a start token.
        """
        edits = self._checked({} if edits is None else edits)
        return self.run_tokens(self.encoder(text, add_special_tokens), edits)

    def ffn(self, block: int) -> FeedForward | GatedFeedForward:
        """The network of one block, counted from 0. Its weights are the model's, and read-only."""
        return self.weights.blocks[index("block", block, len(self.weights.blocks))].ffn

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
        ids = [self.encoder(text, add_special_tokens) for text in (subject, like)]
        block = index("block", block, len(self.weights.blocks))
        return Edit(rewrite=self.rewrite_tokens(ids[0], ids[1], block, whiten))

    def rewrite_tokens(
        self, subject: Sequence[int], like: Sequence[int], block: int, whiten: bool
    ) -> Rewrite:
        """W₂ gains uᵀδ / (u·k), so that the subject's hidden row k gives δ more than it did."""
        step = next(islice(self.walk([subject, like]), block, None))
        k = step.trace.hidden[len(subject) - 1]
        if not k.any():
            raise InputError(
                _(
                    "No unit of block %(block)s fires for the subject. Try another block.",
                    block=block,
                )
            )
        u = k @ self._whitening.matrix(block) if whiten else k
        return Rewrite(block, u / (u @ k), step.leaving[-1] - step.leaving[len(subject) - 1])

    def run_tokens(self, token_ids: list[int], edits: Edits | None = None) -> Run:
        steps = list(self.walk([token_ids], [edits or {}]))
        (probabilities,) = softmax(self.weights.scores(steps[-1].leaving[-1:]))
        return Run(token_ids, probabilities, steps, self.weights)

    def next_tokens(self, texts: Texts, edits: Sequence[Edits] = ()) -> Array:
        """Each text's distribution of the next token: (texts, vocabulary)."""
        for step in self.walk(texts, edits):  # noqa: B007 (Only the last one is wanted.)
            report(_("Running the controls"))
        return softmax(self.weights.scores(step.leaving[[text.stop - 1 for text in spans(texts)]]))

    def walk(self, texts: Texts, edits: Sequence[Edits] = ()) -> Iterator[Step]:
        """The forward pass, block by block, of the rows of all the texts, end to end.

        Each text has its own edits, but they must agree on the activations.
        """
        stream, places = self.weights.embed(texts), spans(texts)
        for number, block in enumerate(self.weights.blocks):
            here = [(places[i], each[number]) for i, each in enumerate(edits) if number in each]
            step = block(stream, places, here[0][1].activation if here else None)
            for rows, edit in here:
                edit.apply(step.trace.hidden[rows], step.trace.output[rows], block.ffn.w2)
            yield step
            stream = step.leaving

    @cached_property
    def _whitening(self) -> Whitening:
        return Whitening(self.weights, [self.encoder.start_of(text) for text in sentences()])

    def _checked(self, edits: Edits) -> Edits:
        check_type(edits, Mapping, "“edits” maps each block to its Edit, as in {9: Edit(…)}")
        checked = {index("block", b, len(self.weights.blocks)): e for b, e in edits.items()}
        for block, edit in checked.items():
            check_type(edit, Edit, f"The edit of block {block} is an Edit")
            (width, d), rewrite = self.ffn(block).w2.shape, edit.rewrite
            for unit in edit.silence:
                if unit not in range(width):
                    raise InputError(f"There is no unit {unit}: use 0 to {width - 1}.")
            if rewrite and (len(rewrite.key), len(rewrite.value)) != (width, d):
                raise InputError("This rewrite was made for another model.")
            if rewrite and rewrite.block != block:
                raise InputError(f"This rewrite was made for block {rewrite.block}, not {block}.")
        return checked
