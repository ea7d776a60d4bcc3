"""From a Hub id, a folder or a checkpoint to a model that runs."""

import logging
from collections.abc import Mapping
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.models.arguments import check_type
from ffn_widget.models.checkpoints import load_checkpoint
from ffn_widget.models.files import ModelFiles, names_a_file
from ffn_widget.models.free_memory import in_units
from ffn_widget.models.model import Model
from ffn_widget.models.pretrained import Loader


def load_model(
    source: str | PathLike[str] | Mapping[str, Any],
    heads: int | None = None,
    tokenizer: str | PathLike[str] | None = None,
) -> Model:
    """Load a GPT-2, GPT-NeoX, Llama or Qwen model from a folder or the Hub, or your own GPT.

    That is a file or a state dict of nanoGPT or of Raschka's GPTModel. Where it does not say
    them, give its number of `heads`, and its `tokenizer`: a meta.pkl, a tokenizer.json or a Hub id.
    """
    if isinstance(source, Mapping):
        return load_checkpoint(source, heads, tokenizer)
    rule = "A model is given by its state dict, its file, its Hub id or its folder"
    check_type(source, str | PathLike, rule)
    if not (name := fsdecode(source)).strip():
        raise InputError("The model’s name is empty. Give a file, a Hub id or a folder.")
    if names_a_file(name):
        return load_checkpoint(Path(name).expanduser(), heads, tokenizer)
    if heads is not None or tokenizer is not None:
        raise InputError(
            f"--heads and --tokenizer are for a checkpoint’s file, and {quoted(name, 100)} is none."
        )
    loader = Loader(files := ModelFiles(name))
    if size := files.download_size():
        logging.getLogger("ffn_widget").warning(
            f"Downloading {files.source}: {in_units(size)}. "
            f"It needs {in_units(loader.memory)} of memory."
        )
    return loader.load()
