"""Text to tokens, and tokens back to something that a person can read."""

import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _

# Byte-level tokenizers spell each byte as one printable character: itself if it prints,
# and otherwise the next free character from U+0100 on. That is how a space becomes Ġ.
_PRINTING = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTING]
_BYTES = {chr(b): b for b in _PRINTING} | {chr(0x100 + i): b for i, b in enumerate(_OTHERS)}


class Vocabulary(ABC):
    size: int
    is_characters = False

    @abstractmethod
    def encode(self, text: str, add_special_tokens: bool) -> list[int]: ...

    @abstractmethod
    def _bytes(self, token_id: int) -> bytes | None:
        """None for a row that only pads the model's vocabulary."""

    def adapted(self, text: str) -> str:
        """One of the lesson's own texts, in a form that can be encoded."""
        return text

    def added(self, text: str) -> list[str]:
        """The special tokens that the tokenizer puts around the text."""
        extra = Counter(self.encode(text, True)) - Counter(self.encode(text, False))
        return [self.readable(token_id) for token_id in extra]

    def readable(self, *token_ids: int) -> str:
        """The tokens' text, with ↵ for a line break and ‹E6› for a piece of a character."""
        spelled = b"".join(self._bytes(int(i)) or b"<unused %d>" % i for i in token_ids)
        return "".join(map(_visible, spelled.decode("utf-8", "surrogateescape")))


class Characters(Vocabulary):
    """Each token is one character of the text that the model was trained on."""

    is_characters = True

    def __init__(self, characters: Sequence[str]) -> None:
        self.size, self._characters = len(characters), characters
        # A box of one line cannot hold a line break, so the sign for one can be typed instead.
        self._ids = {_visible(each): number for number, each in enumerate(characters)}
        self._ids |= {each: number for number, each in enumerate(characters)}

    def encode(self, text: str, add_special_tokens: bool) -> list[int]:
        if unknown := [each for each in dict.fromkeys(text) if each not in self._ids]:
            raise InputError(
                _(
                    "This model has no token for %(unknown)s. Its characters are %(known)s.",
                    unknown=", ".join(quoted(_visible(each)) for each in unknown[:5]),
                    known=quoted("".join(map(_visible, self._characters)), 120),
                )
            )
        return [self._ids[each] for each in text]

    def _bytes(self, token_id: int) -> bytes | None:
        return self._characters[token_id].encode(errors="replace") if token_id < self.size else None

    def adapted(self, text: str) -> str:
        """A model that cannot spell English gets a seeded draw of its own characters instead."""
        cased = (each if each in self._ids else each.swapcase() for each in text)
        kept = "".join(each for each in cased if each in self._ids)
        if len(kept) >= 0.8 * len(text):
            return kept
        printing = [each for each in self._characters if each.isprintable() and each != " "]
        return "".join(random.Random(text).choices(printing or self._characters, k=len(text)))


class TokenizerFile(Vocabulary):
    """A tokenizer.json."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._tokenizer = _tokenizer(path.read_text(encoding="utf-8-sig"))
            sample = [self._tokenizer.id_to_token(i) or "" for i in self.encode("a b c", False)]
        except Exception as error:  # tokenizers raises nothing more specific
            reason = str(error).split(". ")[0].rstrip(".")[:200]  # The rest is for its developers.
            raise InputError(f"{path.name} cannot be read: {reason}.") from error
        # Asked of the tokens, since the step that spells bytes can be nested anywhere in the file.
        self._byte_level = "Ġ" in "".join(sample)
        self.size = self._tokenizer.get_vocab_size()

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenizerFile, (self._path,)  # Another process reads the file itself.

    def encode(self, text: str, add_special_tokens: bool) -> list[int]:
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise InputError(_("The prompt holds half of a character. Type it again."))
        return list(self._tokenizer.encode(text, add_special_tokens=add_special_tokens).ids)

    def _bytes(self, token_id: int) -> bytes | None:
        token: str = self._tokenizer.id_to_token(token_id) or ""
        if self._byte_level:
            spelled = all(character in _BYTES for character in token)
            return bytes(_BYTES[character] for character in token) if spelled else token.encode()
        if len(token) == 6 and token.startswith("<0x"):  # SentencePiece's spelling of a byte
            return bytes.fromhex(token[3:5])
        return token.replace("▁", " ").encode()


def _tokenizer(text: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_str(text)
    # From version 1.0 a tokenizer is compiled first. transformers still needs 0.x.
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _visible(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return f"‹{ord(character) - 0xDC00:02X}›"
    if character.isprintable():
        return character
    return {"\n": "↵", "\t": "⇥"}.get(character, f"[U+{ord(character):04X}]")
