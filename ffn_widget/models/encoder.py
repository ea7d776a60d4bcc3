"""A prompt as the tokens that a model can run, or the reason why it cannot. It needs no weights."""

from dataclasses import dataclass

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped
from ffn_widget.models.arguments import check_flag, check_type
from ffn_widget.models.controls import Controls
from ffn_widget.models.vocabulary import Vocabulary

MAX_TOKENS = 128
MAX_CHARACTERS = 2000
# These suit a model that has read anything at all. One of characters does best inside a word.
_EXAMPLES = ("Every effort moves you", "It was one of the", "Once upon a")
_CHARACTER_EXAMPLES = ("It was one of th", "Every effort moves yo", "What is the matte")


def check_length(text: str) -> None:
    """What can be refused without the model."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            _(
                "The prompt has %(count)s characters. "
                "The limit is %(tokens)s tokens, in %(most)s characters.",
                count=grouped(len(text)),
                tokens=MAX_TOKENS,
                most=grouped(MAX_CHARACTERS),
            )
        )


@dataclass(frozen=True)
class Encoder:
    vocabulary: Vocabulary
    limit: int  # of a prompt's tokens
    known: int  # how many tokens the model has a row for

    def start_of(self, text: str) -> list[int]:
        """As much of one of the lesson's own texts as the model can run."""
        return self.vocabulary.encode(self.vocabulary.adapted(text), True)[: self.limit]

    def fitted(self, text: str) -> str:
        """One of the lesson's own prompts, as the model can spell it, less what does not fit."""
        text = self.vocabulary.adapted(text)
        while text and len(self.vocabulary.encode(text, True)) > self.limit:
            text = text.partition(" ")[2] or text[1:]
        return text

    def fits(self, text: str) -> bool:
        try:
            return bool(self(text))
        except InputError:
            return False

    def usable(self, controls: Controls, prompt: str) -> Controls:
        """Of the lesson's own controls, only unrelated text keeps its meaning when it is cut."""
        cut = ((kind, self.fitted(t) if kind == "unrelated" else t) for kind, t in controls)
        return tuple(dict.fromkeys(c for c in cut if self.fits(c[1]) and c[1] != prompt))

    def examples(self) -> list[str]:
        """Prompts for a model of which nothing is recorded."""
        prompts = _CHARACTER_EXAMPLES if self.vocabulary.is_characters else _EXAMPLES
        return list(dict.fromkeys(map(self.fitted, prompts)))

    def __call__(self, text: str, add_special_tokens: bool = True) -> list[int]:
        check_type(text, str, "A prompt is text")
        check_flag("add_special_tokens", add_special_tokens)
        check_length(text)
        token_ids = self.vocabulary.encode(text, bool(add_special_tokens))
        if not 1 <= len(token_ids) <= self.limit:
            raise InputError(
                _(
                    "The prompt has %(count)s tokens. It needs from 1 to %(most)s.",
                    count=len(token_ids),
                    most=self.limit,
                )
            )
        if max(token_ids) >= self.known:
            raise InputError(
                f"The tokenizer gives {quoted(self.vocabulary.readable(max(token_ids)))} the id "
                f"{max(token_ids):,}, but the model knows only {self.known:,} tokens."
            )
        return token_ids
