"""What nanoGPT and Raschka's GPTModel call their tensors, and how those become a GPT-2."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.models.configs.counting import ParameterCount
from ffn_widget.models.layers import Attention, Block, Norm, Projection, Weights

_STATE_KEYS = ("model", "model_state_dict", "state_dict")
_WRAPPERS = re.compile(r"^(_orig_mod\.|module\.|transformer\.)+")  # compiled, or on several GPUs
_MASK = re.compile(r"\.(attn\.bias|att\.mask)$")
_EPS = 1e-5

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    """The names of a model's layers. Those in a block follow `blocks` and the block's number."""

    title: str
    heads: str  # the config's key
    activation: ActivationName
    is_tied: bool  # whether its class uses the token embedding as the output layer
    tokens: str
    positions: str
    blocks: str
    norms: tuple[str, str]  # before the attention, and before the FFN
    qkv: tuple[str, ...]
    out: str
    ffn: tuple[str, str]
    final_norm: str
    output: str
    gain: str  # a norm's two tensors
    shift: str

    def count_blocks(self, names: Mapping[str, Any]) -> int:
        return len({m[1] for name in names if (m := re.match(rf"{self.blocks}\.(\d+)\.", name))})

    def weights(self, arrays: dict[str, Array], heads: int) -> Weights:
        """PyTorch stores a layer as [out, in], so each is turned for row vectors."""

        def norm(name: str) -> Norm:
            gain, shift = arrays[f"{name}.{self.gain}"], arrays.get(f"{name}.{self.shift}")
            return Norm(layer_norm, _EPS, gain, shift)

        def layer(*names: str) -> tuple[Array, Array]:
            """Several layers become one, side by side. An absent bias is zero."""
            ws = [arrays.pop(f"{name}.weight") for name in names]
            zeros = np.zeros(len(ws[0]), np.float32)
            w, b = np.vstack(ws).T, np.hstack([arrays.get(f"{n}.bias", zeros) for n in names])
            w.flags.writeable = b.flags.writeable = False
            return w, b

        def block(name: str) -> Block:
            qkv = Projection(*layer(*(f"{name}.{each}" for each in self.qkv)))
            attention = Attention(heads, heads, qkv, Projection(*layer(f"{name}.{self.out}")))
            up, down = (layer(f"{name}.{each}") for each in self.ffn)
            before, between = (norm(f"{name}.{each}") for each in self.norms)
            return Block(before, attention, between, FeedForward(*up, *down, self.activation))

        tokens, positions = arrays[self.tokens], arrays[self.positions]
        blocks = [block(f"{self.blocks}.{n}") for n in range(self.count_blocks(arrays))]
        output = arrays.get(self.output, tokens)
        return Weights(tokens, positions, blocks, norm(self.final_norm), output, len(positions))


NANOGPT = Layout(
    title="nanoGPT",
    heads="n_head",
    activation="gelu",
    is_tied=True,
    tokens="wte.weight",
    positions="wpe.weight",
    blocks="h",
    norms=("ln_1", "ln_2"),
    qkv=("attn.c_attn",),
    out="attn.c_proj",
    ffn=("mlp.c_fc", "mlp.c_proj"),
    final_norm="ln_f",
    output="lm_head.weight",
    gain="weight",
    shift="bias",
)
RASCHKA = Layout(
    title="Raschka’s GPTModel",
    heads="n_heads",
    activation="gelu_tanh",
    is_tied=False,
    tokens="tok_emb.weight",
    positions="pos_emb.weight",
    blocks="trf_blocks",
    norms=("norm1", "norm2"),
    qkv=("att.W_query", "att.W_key", "att.W_value"),
    out="att.out_proj",
    ffn=("ff.layers.0", "ff.layers.2"),
    final_norm="final_norm",
    output="out_head.weight",
    gain="scale",
    shift="shift",
)


def _parameters_in(saved: Mapping[str, Any]) -> dict[str, Any]:
    """The model's tensors by their plain names, without its optimiser and its masks."""
    state = next((saved[key] for key in _STATE_KEYS if isinstance(saved.get(key), Mapping)), saved)
    return {_WRAPPERS.sub("", str(n)): t for n, t in state.items() if not _MASK.search(str(n))}


class Checkpoint:
    """A saved model whose names and shapes have been checked."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.tensors = _parameters_in(saved)
        self.layout = layout = _layout_of(self.tensors)
        told = [each for key in ("model_args", "config") if type(each := saved.get(key)) is dict]
        self.heads = next((each[layout.heads] for each in told if layout.heads in each), None)
        self.dataset = next((str(each["dataset"]) for each in told if "dataset" in each), None)
        if layout.is_tied:  # Some ways of saving keep only one of the two.
            self.tensors.setdefault(layout.tokens, self.tensors.get(layout.output))
            self.tensors.setdefault(layout.output, self.tensors[layout.tokens])
        self.vocabulary_size, self.d = self._matrix(layout.tokens)
        self._groups: dict[str, str] = {}
        for group, name, shape, is_needed in self._expected():
            if is_needed or name in self.tensors:
                self._groups[name] = group
                if self._shape(name) != shape:
                    raise self._differs(f"“{name}” has shape {self._shape(name)}, not {shape}")
        if unknown := self.tensors.keys() - self._groups.keys():
            raise self._differs(f"it also has {quoted(min(unknown), 80)}")
        tokens, output = self.tensors[layout.tokens], self.tensors[layout.output]
        if _address(tokens) == _address(output) or (layout.is_tied and (tokens == output).all()):
            del self.tensors[layout.output]

    def count(self) -> ParameterCount:
        sizes: Counter[str] = Counter()
        for name in self.tensors:
            sizes[self._groups[name]] += math.prod(self._shape(name))
        return ParameterCount(total=sizes.total(), active=sizes.total(), **sizes)

    def _expected(self) -> Iterator[tuple[str, str, Shape, bool]]:
        """Each tensor's group, name and shape, and whether it must be there."""
        layout, d = self.layout, self.d
        yield "embeddings", layout.tokens, (self.vocabulary_size, d), True
        yield "embeddings", layout.output, (self.vocabulary_size, d), True
        yield "embeddings", layout.positions, (self._matrix(layout.positions)[0], d), True
        width, norms = self._matrix(f"{layout.blocks}.0.{layout.ffn[0]}.weight")[0], []
        layers = [("attention", name, 3 * d // len(layout.qkv), d) for name in layout.qkv]
        layers += [("attention", layout.out, d, d)]
        layers += [("ffn", layout.ffn[0], width, d), ("ffn", layout.ffn[1], d, width)]
        for block in (f"{layout.blocks}.{n}" for n in range(layout.count_blocks(self.tensors))):
            norms += [f"{block}.{name}" for name in layout.norms]
            for group, name, outputs, inputs in layers:
                yield group, f"{block}.{name}.weight", (outputs, inputs), True
                yield group, f"{block}.{name}.bias", (outputs,), False
        for name in (*norms, layout.final_norm):
            yield "norms", f"{name}.{layout.gain}", (d,), True
            yield "norms", f"{name}.{layout.shift}", (d,), False

    def _shape(self, name: str) -> Shape:
        if not hasattr(self.tensors.get(name), "shape"):
            raise self._differs(f"it has no tensor “{name}”")
        return tuple(self.tensors[name].shape)

    def _matrix(self, name: str) -> Shape:
        shape = self._shape(name)
        if len(shape) == 2 and min(shape) > 1:
            return shape
        raise self._differs(f"“{name}” has shape {shape}")

    def _differs(self, how: str) -> InputError:
        return InputError(
            f"This model differs from {self.layout.title}: {how}. Only that architecture is read."
        )


def _layout_of(tensors: Mapping[str, Any]) -> Layout:
    qkv: Shape = getattr(tensors.get("h.0.attn.c_attn.weight"), "shape", ())
    if (len(qkv) == 2 and qkv[1] == 3 * qkv[0]) or any("embed_" in name for name in tensors):
        raise InputError(
            "These are the weights of a model from transformers. Give its whole folder, with "
            "config.json and tokenizer.json, as save_pretrained writes it."
        )
    for layout in (NANOGPT, RASCHKA):
        if layout.count_blocks(tensors):
            return layout
    names = ", ".join(map(quoted, list(tensors)[:4])) or "nothing"
    raise InputError(
        f"This is neither nanoGPT nor Raschka’s GPTModel: it holds {names}"
        f"{', and more' * (len(tensors) > 4)}. The weights of a single FFN go to --ffn."
    )


def _address(tensor: Any) -> int:
    return int(tensor.data_ptr() if hasattr(tensor, "data_ptr") else tensor.ctypes.data)
