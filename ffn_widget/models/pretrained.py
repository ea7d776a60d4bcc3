"""A model as transformers saves it: a config, a tokenizer and safetensors files."""

import re
from pathlib import Path

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.core.activations import ACTIVATIONS, Array
from ffn_widget.jobs.progress import report
from ffn_widget.models.configs import ConfigReader
from ffn_widget.models.configs.counting import count
from ffn_widget.models.encoder import MAX_TOKENS
from ffn_widget.models.files import TOKENIZER, ModelFiles, read_tensor
from ffn_widget.models.free_memory import require, too_little
from ffn_widget.models.layers import Weights
from ffn_widget.models.layouts import Builder, layout_named
from ffn_widget.models.model import Model
from ffn_widget.models.options import ConfigOptions
from ffn_widget.models.rotary import rotary_tables
from ffn_widget.models.vocabulary import TokenizerFile

FAMILIES = ("gpt2", "gpt_neox", "llama", "qwen2", "qwen3")
# What a tensor's name may begin with, by family and by the class that saved it.
_PREFIX = re.compile(r"^(transformer|model|gpt_neox)\.")


class Loader:
    """Making one refuses all that the config alone can rule out, before any more is fetched."""

    def __init__(self, files: ModelFiles) -> None:
        config = files.config()
        if (family := str(config.get("model_type"))) not in FAMILIES:
            raise InputError(
                f"The architecture {quoted(family)} is not implemented. "
                f"These run: {', '.join(FAMILIES)}."
            )
        # Whatever class saved it, it is run as a language model.
        a = ConfigReader({**config, "architectures": None}).architecture()
        if a.activation not in ACTIVATIONS:
            raise InputError(f"The activation {quoted(a.activation)} is not implemented.")
        if a.heads % a.kv_heads:
            raise InputError(f"{a.heads} heads cannot share {a.kv_heads} key heads equally.")
        layout, options = layout_named(family), ConfigOptions(config)
        options.refuse_others({**layout.implemented, "quantization_config": []})
        # A window that holds the longest prompt hides nothing.
        if (
            options.get("use_sliding_window")
            and options.number("sliding_window", 4096) < MAX_TOKENS
        ):
            raise InputError(f"A “sliding_window” of under {MAX_TOKENS} tokens is not implemented.")
        rotary, parallel = None, False
        if family == "gpt_neox":
            rotary = rotary_tables(options, a.head_size, "rotary_emb_base", ("rotary_pct", 0.25))
            parallel = options.get("use_parallel_residual") in (None, True)
        elif not layout.positions:
            rotary = rotary_tables(options, a.head_size, "rope_theta")
        self._context = a.positions or int(options.number("max_position_embeddings", 2048))
        self._builder = Builder(
            layout, a, self._read, options.number(*layout.eps), rotary, parallel
        )
        self._files, self._tensors = files, dict[str, tuple[Path, str]]()
        self.memory = 4 * count(a).total  # bytes, in float32
        require(self.memory)

    def load(self) -> Model:
        self._files.download_size()  # A missing file is noticed before any is fetched.
        vocabulary = TokenizerFile(self._files.path(TOKENIZER))
        for name in self._files.weight_names:
            self._list_tensors(self._files.path(name))
        try:
            return Model(self._weights(), vocabulary, self._files.source, self._files.identity())
        except MemoryError as error:
            raise too_little(self.memory) from error

    def _list_tensors(self, path: Path) -> None:
        from safetensors import SafetensorError, safe_open

        try:
            with safe_open(path, framework="numpy") as file:
                keys = file.keys()
        except SafetensorError as error:
            cure = "Try again to download it anew." if self._files.discard(path) else "Replace it."
            raise InputError(f"{path.name} is truncated or damaged. {cure}") from error
        for key in keys:
            self._tensors[_PREFIX.sub("", key).replace("embed_out.", "lm_head.")] = path, key

    def _weights(self) -> Weights:
        """As in transformers, a tied model uses whichever embeddings it stores."""
        layout, a = self._builder.layout, self._builder.a
        both = [f"{layout.tokens}.weight", f"{layout.output}.weight"]
        names = [name for name in both if name in self._tensors or not a.tied] or both[:1]
        tokens = self._read(names[0], a.vocabulary, a.d)
        output = self._read(names[1], a.vocabulary, a.d) if names[1:] else tokens
        if names[1:] and np.array_equal(tokens, output):
            output = tokens
        return self._builder.weights(tokens, output, self._context)

    def _read(self, name: str, *shape: int) -> Array:
        report(_("Loading the model"))
        if name not in self._tensors:
            raise InputError(f"The model has no tensor “{name}”, which its config calls for.")
        tensor = read_tensor(*self._tensors[name])
        if tensor.dtype.kind in "biu":
            raise InputError(f"“{name}” is stored as {tensor.dtype}, which is not implemented.")
        if tensor.shape != shape:
            raise InputError(
                f"“{name}” has shape {tensor.shape}, but the config calls for {shape}."
            )
        array: Array = tensor.astype(np.float32, copy=False)
        array.flags.writeable = False
        return array
