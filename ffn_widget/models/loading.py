"""From a Hub id or a folder to a model that runs."""

import logging
from os import PathLike, fsdecode
from pathlib import Path

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.models import gpt2, llama, neox
from ffn_widget.models.arguments import check_type
from ffn_widget.models.configs.counting import count
from ffn_widget.models.files import TOKENIZER, ModelFiles
from ffn_widget.models.model import Model
from ffn_widget.models.pretrained import Pretrained
from ffn_widget.models.vocabulary import Vocabulary

_FAMILIES = {
    "gpt2": gpt2.reader,
    "gpt_neox": neox.reader,
    "llama": llama.reader,
    "qwen2": llama.reader,
    "qwen3": llama.reader,
}


def load_model(source: str | Path) -> Model:
    """Load a GPT-2, GPT-NeoX, Llama or Qwen model from a folder, or by its Hugging Face Hub id."""
    check_type(source, str | PathLike, "A model is named by its Hub id or its folder")
    if not str(source).strip():
        raise InputError("The model’s name is empty. Give a Hub id or a folder.")
    return load_files(ModelFiles(fsdecode(source)))


def load_files(files: ModelFiles) -> Model:
    loader = Loader(files)
    if size := files.download_size():
        logging.getLogger("ffn_widget").warning(
            f"Downloading {files.source}: {in_units(size)}. "
            f"It needs {in_units(loader.memory)} of memory."
        )
    return loader.load()


def in_units(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, size / 1e6):.0f} MB"


class Loader:
    """Making one refuses all that the config alone can rule out, before any more is fetched."""

    def __init__(self, files: ModelFiles) -> None:
        import psutil

        config = files.config()
        family = str(config.get("model_type"))
        if family not in _FAMILIES:
            raise InputError(
                f"The architecture {quoted(family)} is not implemented. "
                f"These run: {', '.join(_FAMILIES)}."
            )
        self._files, self._pretrained = files, Pretrained(files, config)
        self._pretrained.refuse_other_options({"quantization_config": []})
        self._read = _FAMILIES[family](self._pretrained)
        self.memory = 4 * count(self._pretrained.architecture).total  # bytes, in float32
        self._free = psutil.virtual_memory().available
        if self.memory > self._free:
            raise self._too_big()

    def load(self) -> Model:
        self._files.download_size()  # A missing file is noticed before any is fetched.
        vocabulary = Vocabulary(self._files.path(TOKENIZER))
        self._pretrained.fetch()
        try:
            return Model(self._read(), vocabulary, self._files.source, self._files.identity())
        except MemoryError as error:
            raise self._too_big() from error

    def _too_big(self) -> InputError:
        return InputError(
            _(
                "This model needs %(memory)s of memory, and %(free)s is free. "
                "Free some memory, or choose a smaller model.",
                memory=in_units(self.memory),
                free=in_units(self._free),
            )
        )
