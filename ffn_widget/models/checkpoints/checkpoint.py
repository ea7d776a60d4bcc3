"""A checkpoint's tensors, and how they become the blocks that GPT-2 runs on."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.core.activations import Array
from ffn_widget.models.checkpoints.files import PYTORCH, kind_of, opened
from ffn_widget.models.configs import ConfigReader
from ffn_widget.models.configs.counting import ParameterCount
from ffn_widget.models.layers import Weights
from ffn_widget.models.layouts import Builder, layout_named
from ffn_widget.reading.tensors.shapes import as_floats

_STATE_KEYS = ("model", "model_state_dict", "state_dict")
_WRAPPERS = re.compile(r"^(_orig_mod\.|module\.|transformer\.)+")  # compiled, or on several GPUs
_MASK = re.compile(r"\.(attn\.bias|att\.mask)$")
_GROUPS = {"norms": "ln_|norm", "attention": r"\.attn?\.", "ffn": r"\.(mlp|ff)\.", "embeddings": ""}
_MOST_MAPPED = 100_000_000  # bytes


class Checkpoint:
    def __init__(self, source: Path | Mapping[str, Any]) -> None:
        self._source, self._mapped = source, 0
        saved = opened(source) if isinstance(source, Path) else source
        self._tensors = _parameters_in(saved)
        self._kind = _kind_of(self._tensors)
        self._layout, self._is_nanogpt = layout_named(self._kind), self._kind == "nanoGPT"
        told = [each for key in ("model_args", "config") if type(each := saved.get(key)) is dict]
        self.heads_key = "n_head" if self._is_nanogpt else "n_heads"
        self.heads = next((each[self.heads_key] for each in told if self.heads_key in each), None)
        self.dataset = next((str(each["dataset"]) for each in told if "dataset" in each), None)
        self.digest = hashlib.sha256()  # of the numbers that have been read
        self._embeddings = self._distinct_embeddings()
        self.vocabulary_size, self.d = self._matrix_shape(self._embeddings[0])

    def _distinct_embeddings(self) -> list[str]:
        """The names of the token embedding and the output layer, or one name if they are tied."""
        names = [f"{self._layout.tokens}.weight", f"{self._layout.output}.weight"]
        stored = [name for name in names if name in self._tensors]
        if self._is_nanogpt and len(stored) == 1:  # It ties them, so some ways of saving drop one.
            return stored
        if self._shape(names[0]) == self._shape(names[1]):
            first, last = (self._tensors[name] for name in names)
            if _address(first) == _address(last) or (self._is_nanogpt and (first == last).all()):
                del self._tensors[names.pop()]
        return names

    def count(self) -> ParameterCount:
        """It goes by the names alone, so it also counts a model whose architecture was changed."""
        sizes = Counter(dict.fromkeys(_GROUPS, 0))
        for name, tensor in self._tensors.items():
            group = next(group for group, pattern in _GROUPS.items() if re.search(pattern, name))
            sizes[group] += math.prod(tensor.shape)
        return ParameterCount(total=sizes.total(), active=sizes.total(), **sizes)

    def take_weights(self, heads: int) -> Weights:
        """Each tensor is given up as it is copied, so this works once."""
        layout = self._layout
        numbers = {n.split(".")[1] for n in self._tensors if n.startswith(f"{layout.blocks}.")}
        config = {
            "model_type": "gpt2",
            "n_embd": self.d,
            "n_head": heads,
            "n_layer": len(numbers),
            "n_inner": self._matrix_shape(f"{layout.blocks}.0.{layout.ffn[0]}.weight")[0],
            "n_positions": self._matrix_shape(f"{layout.positions}.weight")[0],
            "activation_function": "gelu" if self._is_nanogpt else "gelu_new",
        }
        a = ConfigReader(config).architecture()
        embeddings = [self._take(name, self.vocabulary_size, a.d) for name in self._embeddings]
        builder = Builder(layout, a, self._take, eps=1e-5)
        weights = builder.weights(embeddings[0], embeddings[-1], a.positions)
        if self._tensors:
            raise self._differs(f"it also has {quoted(min(self._tensors), 80)}")
        return weights

    def _take(self, name: str, *shape: int) -> Array:
        """The lesson keeps its own float32, since training may go on and change the original."""
        if name.endswith((".bias", ".shift")):  # Any layer may do without one.
            self._tensors.setdefault(name, np.zeros(shape, np.float32))
        if self._shape(name) != shape:
            raise self._differs(f"“{name}” has shape {self._shape(name)}, not {shape}")
        tensor = self._tensors.pop(name)
        self._map_anew()
        if not str(tensor.dtype).endswith(("float16", "float32", "float64")):
            raise InputError(f"“{name}” is {tensor.dtype}. Save it in floats of 16 bits or more.")
        array = np.array(as_floats(name, tensor), np.float32, order="C")
        if not np.isfinite(array).all():
            raise InputError(f"“{name}” holds nan or infinity. Has the training diverged?")
        array.flags.writeable = False
        self.digest.update(array.data)
        self._mapped += array.nbytes
        return array

    def _map_anew(self) -> None:
        """What has been read of a mapped file counts towards memory, until that is closed."""
        source = self._source
        if self._mapped > _MOST_MAPPED and isinstance(source, Path) and kind_of(source) == PYTORCH:
            again = _parameters_in(opened(source))
            self._tensors, self._mapped = {name: again[name] for name in self._tensors}, 0

    def _shape(self, name: str) -> tuple[int, ...]:
        if name not in self._tensors:
            raise self._differs(f"it has no tensor “{name}”")
        return tuple(self._tensors[name].shape)

    def _matrix_shape(self, name: str) -> tuple[int, ...]:
        if len(shape := self._shape(name)) != 2 or min(shape) < 2:
            raise self._differs(f"“{name}” has shape {shape}")
        return shape

    def _differs(self, how: str) -> InputError:
        return InputError(
            f"This model differs from {self._kind}: {how}. Only that architecture is read."
        )


def _parameters_in(saved: Mapping[str, Any]) -> dict[str, Any]:
    """The model's tensors by their plain names, without its optimiser and its masks."""
    state = next((saved[key] for key in _STATE_KEYS if isinstance(saved.get(key), Mapping)), saved)
    tensors = {_WRAPPERS.sub("", str(n)): t for n, t in state.items() if hasattr(t, "shape")}
    return {name: tensor for name, tensor in tensors.items() if not _MASK.search(name)}


def _kind_of(tensors: Mapping[str, Any]) -> str:
    """The name of its layout. GPT-2 in transformers has nanoGPT's names, but is transposed."""
    qkv: Any = getattr(tensors.get("h.0.attn.c_attn.weight"), "shape", ())
    if (len(qkv) == 2 and qkv[1] == 3 * qkv[0]) or any("embed_" in name for name in tensors):
        raise InputError(
            "These are the weights of a model from transformers. Give its whole folder, with "
            "config.json and tokenizer.json, as save_pretrained writes it."
        )
    for kind in ("nanoGPT", "GPTModel"):
        if any(name.startswith(f"{layout_named(kind).blocks}.0.") for name in tensors):
            return kind
    first = f"its first tensor is {quoted(min(tensors))}" if tensors else "it has no tensors"
    raise InputError(
        f"This is neither nanoGPT nor Raschka’s GPTModel: {first}. "
        "The weights of a single FFN go to --ffn."
    )


def _address(tensor: Any) -> int:
    return int(tensor.data_ptr() if hasattr(tensor, "data_ptr") else tensor.ctypes.data)
