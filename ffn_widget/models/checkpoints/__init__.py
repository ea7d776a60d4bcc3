"""A student's own GPT, as nanoGPT or Raschka's book saves it."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError
from ffn_widget.models.arguments import whole
from ffn_widget.models.checkpoints.checkpoint import Checkpoint
from ffn_widget.models.checkpoints.tokens import find_vocabulary
from ffn_widget.models.free_memory import require
from ffn_widget.models.model import Model


def load_checkpoint(
    source: Path | Mapping[str, Any], heads: int | None, tokenizer: str | PathLike[str] | None
) -> Model:
    """`source` is a file, or what one would hold."""
    path = source if isinstance(source, Path) else None
    written = _last_written(path)
    checkpoint = Checkpoint(source)
    heads = _heads(checkpoint, heads)
    vocabulary = find_vocabulary(tokenizer, checkpoint.vocabulary_size, path, checkpoint.dataset)
    require(4 * checkpoint.count().total)
    weights = checkpoint.take_weights(heads)
    if _last_written(path) != written:
        raise InputError(f"{path} was saved again while it was being read. Try again.")
    checkpoint.digest.update(f"{heads} {vocabulary.readable(*range(vocabulary.size))}".encode())
    identity = checkpoint.digest.hexdigest()
    return Model(weights, vocabulary, path.name if path else "your-model", identity)


def _heads(checkpoint: Checkpoint, given: int | None) -> int:
    """The shapes of the weights are the same for any number of heads."""
    if given is None and checkpoint.heads is None:
        raise InputError(
            "This checkpoint does not say how many attention heads the model has. Give the "
            f"{checkpoint.heads_key} of its config as --heads N, or in Python as heads=N."
        )
    heads = whole(checkpoint.heads if given is None else given, "“heads” is a whole number")
    if checkpoint.heads not in (None, heads):
        raise InputError(
            f"This checkpoint says that it has {checkpoint.heads} heads, not {heads}. "
            "Leave out --heads."
        )
    if heads < 1 or checkpoint.d % heads:
        raise InputError(
            f"Rows of {checkpoint.d} numbers cannot be shared equally by {heads} heads. "
            "Check --heads."
        )
    return heads


def _last_written(path: Path | None) -> int | None:
    return path.stat().st_mtime_ns if path and path.exists() else None
