"""`--model FILE`: a student's own checkpoint, and what it may not say of itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ffn_widget.common.errors import InputError
from ffn_widget.models.files import names_a_file

if TYPE_CHECKING:
    from ffn_widget.models.model import Model

Heads = Annotated[
    int | None,
    typer.Option(metavar="N", help="The attention heads of a checkpoint that does not say."),
]
Tokenizer = Annotated[
    str | None,
    typer.Option(metavar="SOURCE", help="A checkpoint’s meta.pkl, tokenizer.json or Hub id."),
]


def read_models(
    sources: Sequence[str], heads: int | None, tokenizer: str | None
) -> "list[str | Model]":
    """A checkpoint is loaded at once. A Hub id or a folder is left until it is needed."""
    from ffn_widget.models.loading import load_model

    if (heads, tokenizer) != (None, None) and not any(map(names_a_file, sources)):
        raise InputError("--heads and --tokenizer describe a checkpoint. Add --model FILE.")
    return [load_model(each, heads, tokenizer) if names_a_file(each) else each for each in sources]
