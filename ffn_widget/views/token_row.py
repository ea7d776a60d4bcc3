"""The settings that choose one token's row of the toy block, as one parameter for a part."""

from dataclasses import dataclass

from ffn_widget.core.activations import Array
from ffn_widget.views import toy


@dataclass(frozen=True)
class TokenRow:
    sentence: str
    seed: int
    token: int

    @property
    def word(self) -> str:
        return self.sentence.split()[self.token]

    @property
    def x(self) -> Array:
        row: Array = toy.input_rows(self.sentence, self.seed)[self.token]
        return row
