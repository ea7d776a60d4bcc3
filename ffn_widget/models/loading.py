"""From a Hub id or a folder to a model that runs."""

from pathlib import Path

import psutil

from ffn_widget.core.counting import count
from ffn_widget.errors import InputError, quoted
from ffn_widget.models import gpt2, llama
from ffn_widget.models.checkpoint import Checkpoint
from ffn_widget.models.files import TOKENIZER, ModelFiles
from ffn_widget.models.model import Model
from ffn_widget.models.vocabulary import Vocabulary

_FAMILIES = {"gpt2": (gpt2.OPTIONS, gpt2.load), "llama": (llama.OPTIONS, llama.load)}


def load_model(source: str | Path) -> Model:
    """Load a GPT-2 or Llama model from a folder, or by its id on the Hugging Face Hub."""
    return load_files(ModelFiles(source))


def load_files(files: ModelFiles) -> Model:
    """Everything that the config alone can rule out is refused before the weights are fetched."""
    config = files.config()
    family = str(config.get("model_type"))
    if family not in _FAMILIES:
        runs = " and ".join(_FAMILIES)
        raise InputError(f"The architecture {quoted(family)} is not implemented: only {runs} run.")
    options, load = _FAMILIES[family]
    checkpoint = Checkpoint(files, config)
    checkpoint.refuse_other_options(options)

    needed, free = 4 * count(checkpoint.architecture).total, psutil.virtual_memory().available
    too_big = InputError(
        f"This model needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. "
        "Free some memory, or choose a smaller model."
    )
    if needed > free:
        raise too_big
    checkpoint.fetch()
    vocabulary = Vocabulary(files.path(TOKENIZER))
    try:
        return Model(load(checkpoint), vocabulary)
    except MemoryError as error:
        raise too_big from error
