"""A student's own GPT, as nanoGPT or Raschka's book saves it."""

import hashlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.core.activations import Array
from ffn_widget.models.arguments import whole
from ffn_widget.models.checkpoints.files import PYTORCH, kind_of, opened
from ffn_widget.models.checkpoints.layouts import Checkpoint
from ffn_widget.models.checkpoints.tokens import find_vocabulary
from ffn_widget.models.free_memory import require
from ffn_widget.models.model import Model
from ffn_widget.reading.tensors.shapes import as_floats

Source = Path | Mapping[str, Any]  # a file, or what one would hold
_MOST_MAPPED = 100_000_000  # bytes


def load_checkpoint(
    source: Source, heads: int | None, tokenizer: str | PathLike[str] | None
) -> Model:
    """All that can be refused without the weights' numbers comes before they are copied."""
    path = source if isinstance(source, Path) else None
    written = _last_written(path)
    checkpoint = Checkpoint(opened(source) if isinstance(source, Path) else source)
    heads = _heads(checkpoint, heads)
    vocabulary = find_vocabulary(tokenizer, checkpoint.vocabulary_size, path, checkpoint.dataset)
    require(4 * checkpoint.count().total)
    arrays = _copied(checkpoint, path)
    if _last_written(path) != written:
        raise InputError(f"{path} was saved again while it was being read. Try again.")
    digest = hashlib.sha256(f"{heads} {vocabulary.readable(*range(vocabulary.size))}".encode())
    for array in arrays.values():
        digest.update(array.data)
    weights = checkpoint.layout.weights(arrays, heads)
    return Model(weights, vocabulary, path.name if path else "your-model", digest.hexdigest())


def _heads(checkpoint: Checkpoint, given: int | None) -> int:
    """The shapes of the weights are the same for any number of heads."""
    if given is None and checkpoint.heads is None:
        raise InputError(
            "This checkpoint does not say how many attention heads the model has. Give the "
            f"{checkpoint.layout.heads} of its config as --heads N, or in Python as heads=N."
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


def _copied(checkpoint: Checkpoint, path: Path | None) -> dict[str, Array]:
    """The lesson keeps its own float32, since training may go on and change the original."""
    arrays, mapped = {}, 0
    for name in list(checkpoint.tensors):
        # What has been read of a mapped file counts towards memory, until it is mapped anew.
        if mapped > _MOST_MAPPED and path and kind_of(path) == PYTORCH:
            checkpoint.tensors, mapped = Checkpoint(opened(path)).tensors, 0
        tensor = checkpoint.tensors.pop(name)
        if not str(tensor.dtype).endswith(("float16", "float32", "float64")):
            raise InputError(
                f"“{name}” is stored as {tensor.dtype}. Use floats of 16 bits or more."
            )
        arrays[name] = array = np.array(as_floats(name, tensor), np.float32, order="C")
        if not np.isfinite(array).all():
            raise InputError(f"“{name}” holds nan or infinity. Has the training diverged?")
        mapped += array.nbytes
    return arrays
