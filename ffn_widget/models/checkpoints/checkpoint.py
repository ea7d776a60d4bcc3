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
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.models.checkpoints.files import PYTORCH, kind_of, opened
from ffn_widget.models.checkpoints.layouts import layout_of
from ffn_widget.models.configs.counting import ParameterCount
from ffn_widget.models.layers import Attention, Block, Norm, Projection, Weights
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
        self.layout = layout = layout_of(self._tensors)
        told = [each for key in ("model_args", "config") if type(each := saved.get(key)) is dict]
        self.heads = next((each[layout.heads] for each in told if layout.heads in each), None)
        self.dataset = next((str(each["dataset"]) for each in told if "dataset" in each), None)
        self.digest = hashlib.sha256()  # of the numbers that have been read
        self._embeddings = self._distinct_embeddings()
        self.vocabulary_size, self.d = self._matrix_shape(self._embeddings[0])

    def _distinct_embeddings(self) -> list[str]:
        """The names of the token embedding and the output layer, or one name if they are tied."""
        layout, names = self.layout, [self.layout.tokens, self.layout.output]
        stored = [name for name in names if name in self._tensors]
        if layout.is_tied and len(stored) == 1:  # Some ways of saving keep only one of the two.
            return stored
        if self._shape(layout.tokens) == self._shape(layout.output):
            first, last = (self._tensors[name] for name in names)
            if _address(first) == _address(last) or (layout.is_tied and (first == last).all()):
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
        layout, d = self.layout, self.d
        width = self._matrix_shape(f"{layout.blocks}.0.{layout.ffn[0]}.weight")[0]
        context = self._matrix_shape(layout.positions)[0]
        numbers = {n.split(".")[1] for n in self._tensors if n.startswith(f"{layout.blocks}.")}

        def bias(name: str, size: int) -> Array:
            return self._take(name, size) if name in self._tensors else np.zeros(size, np.float32)

        def norm(name: str) -> Norm:
            gain = self._take(f"{name}.{layout.gain}", d)
            return Norm(layer_norm, 1e-5, gain, bias(f"{name}.{layout.shift}", d))

        def layer(name: str, inputs: int, outputs: int) -> tuple[Array, Array]:
            """PyTorch stores [out, in], so it is turned for row vectors."""
            return self._take(f"{name}.weight", outputs, inputs).T, bias(f"{name}.bias", outputs)

        def block(name: str) -> Block:
            parts = [layer(f"{name}.{each}", d, 3 * d // len(layout.qkv)) for each in layout.qkv]
            qkv = Projection(*map(np.hstack, zip(*parts, strict=True)))
            out = Projection(*layer(f"{name}.{layout.out}", d, d))
            up = layer(f"{name}.{layout.ffn[0]}", d, width)
            down = layer(f"{name}.{layout.ffn[1]}", width, d)
            ffn = FeedForward(*up, *down, layout.activation)
            before, between = (norm(f"{name}.{each}") for each in layout.norms)
            return Block(before, Attention(heads, heads, qkv, out), between, ffn)

        embeddings = [self._take(name, self.vocabulary_size, d) for name in self._embeddings]
        positions, final_norm = self._take(layout.positions, context, d), norm(layout.final_norm)
        blocks = [block(f"{layout.blocks}.{number}") for number in range(len(numbers))]
        if self._tensors:
            raise self._differs(f"it also has {quoted(min(self._tensors), 80)}")
        return Weights(embeddings[0], positions, blocks, final_norm, embeddings[-1], context)

    def _take(self, name: str, *shape: int) -> Array:
        """The lesson keeps its own float32, since training may go on and change the original."""
        if self._shape(name) != shape:
            raise self._differs(f"“{name}” has shape {self._shape(name)}, not {shape}")
        self._map_anew()
        tensor = self._tensors.pop(name)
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
            f"This model differs from {self.layout.title}: {how}. Only that architecture is read."
        )


def _parameters_in(saved: Mapping[str, Any]) -> dict[str, Any]:
    """The model's tensors by their plain names, without its optimiser and its masks."""
    state = next((saved[key] for key in _STATE_KEYS if isinstance(saved.get(key), Mapping)), saved)
    tensors = {_WRAPPERS.sub("", str(n)): t for n, t in state.items() if hasattr(t, "shape")}
    return {name: tensor for name, tensor in tensors.items() if not _MASK.search(name)}


def _address(tensor: Any) -> int:
    return int(tensor.data_ptr() if hasattr(tensor, "data_ptr") else tensor.ctypes.data)
