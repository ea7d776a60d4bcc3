"""The config and tensors of a model that transformers saved, checked as they are read."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.models.configs import ACTIVATION_NAMES, ConfigReader
from ffn_widget.models.files import ModelFiles, read_tensor
from ffn_widget.models.layers import Projection

# What a tensor's name may begin with, by family and by the class that saved it.
_PREFIX = re.compile(r"^(transformer|model|gpt_neox)\.")


class Pretrained:
    def __init__(self, files: ModelFiles, config: dict[str, Any]) -> None:
        self._files, self._config = files, config
        self._tensors: dict[str, tuple[Path, str]] = {}
        # Whatever class saved it, it is run as a language model.
        self.architecture = ConfigReader({**config, "architectures": None}).architecture()
        name = self.architecture.activation
        known: dict[str, ActivationName] = {each: each for each in ACTIVATION_NAMES.values()}
        if name not in known:
            raise InputError(f"The activation {quoted(name)} is not implemented.")
        self.activation = known[name]

    def refuse_other_options(self, implemented: Mapping[str, list[object]]) -> None:
        for key, values in implemented.items():
            value = self.option(key)
            if value is not None and value not in values:
                raise InputError(f"The option “{key}” = {quoted(value, 80)} is not implemented.")

    def number(self, key: str, default: float | None = None) -> float:
        value = self.option(key)
        if value is None:
            if default is None:
                raise InputError(f"The config needs “{key}”, a positive number.")
            return default
        if type(value) not in (int, float) or not 0 < value < math.inf:
            raise InputError(f"“{key}” is {quoted(value)}, but it must be a positive number.")
        return float(value)

    def option(self, key: str) -> Any:
        value: Any = self._config
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def fetch(self) -> None:
        """Get the weight files, and note which tensor is in which."""
        from safetensors import SafetensorError, safe_open

        for path in map(self._files.path, self._files.weight_names):
            try:
                with safe_open(path, framework="numpy") as file:
                    for key in file.keys():  # noqa: SIM118 (not a dict)
                        name = _PREFIX.sub("", key).replace("embed_out.", "lm_head.")
                        self._tensors[name] = path, key
            except SafetensorError as error:
                cure = (
                    "Try again to download it anew." if self._files.discard(path) else "Replace it."
                )
                raise InputError(f"{path.name} is truncated or damaged. {cure}") from error

    def embeddings(self, tokens: str, output: str) -> tuple[Array, Array]:
        """As in transformers, a tied model uses the one that is stored, or both if they differ."""
        a = self.architecture
        names = [name for name in (tokens, output) if name in self._tensors or not a.tied]
        first, *other = (self.read(name, a.vocabulary, a.d) for name in names or [tokens])
        return first, other[0] if other and not np.array_equal(first, other[0]) else first

    def matrix(self, layer: str, inputs: int, outputs: int) -> Array:
        """An `nn.Linear`'s weights, which are stored [out, in], for row vectors."""
        return self.read(f"{layer}.weight", outputs, inputs, transpose=True)

    def projection(self, layer: str, inputs: int, outputs: int, bias: bool) -> Projection:
        w = self.matrix(layer, inputs, outputs)
        return Projection(w, self.read(f"{layer}.bias", outputs) if bias else None)

    def read(self, name: str, *shape: int, transpose: bool = False) -> Array:
        """One tensor, as read-only float32."""
        self._files.progress(_("Loading the model"), None)
        if name not in self._tensors:
            raise InputError(f"The model has no tensor “{name}”, which its config calls for.")
        tensor = read_tensor(*self._tensors[name])
        if tensor.dtype.kind in "biu":
            raise InputError(f"“{name}” is stored as {tensor.dtype}, which is not implemented.")
        if tensor.shape != shape:
            raise InputError(
                f"“{name}” has shape {tensor.shape}, but the config calls for {shape}."
            )
        array = np.ascontiguousarray(tensor.T if transpose else tensor).astype(
            np.float32, copy=False
        )
        array.flags.writeable = False
        return array
