"""From named tensors to blocks. Every family is built here, and differs only in its layout."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from ffn_widget.common.resources import asset
from ffn_widget.core.activations import Array
from ffn_widget.core.block import layer_norm, rms_norm
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.models.configs import Architecture
from ffn_widget.models.layers import Attention, Block, Norm, Projection, Weights


@dataclass(frozen=True)
class Layout:
    """The names of a model's layers. Those in a block follow `blocks` and the block's number."""

    tokens: str
    blocks: str
    norms: Sequence[str]  # before the attention, and before the FFN
    qkv: Sequence[str]  # one layer for all three, or one for each
    out: str
    ffn: Sequence[str]  # two layers, or three if it is gated
    final_norm: str
    positions: str = ""  # Rotary positions have no layer.
    output: str = "lm_head"
    gain: str = "weight"
    shift: str = "bias"  # An RMS norm has none.
    is_in_out: bool = False  # An `nn.Linear` stores its weights the other way round.
    is_by_head: bool = False  # Each head's query, key and value are stored together.
    eps: tuple[str, float] = ("", 1e-5)  # the config's key for the norms' ε, and its default
    implemented: Mapping[str, list[object]] = field(default_factory=dict)  # values of options


@cache
def layout_named(name: str) -> Layout:
    tables = tomllib.loads(asset("models/layouts.toml"))
    return Layout(**tables.get(tables[name].pop("like", None), {}) | tables[name])


@dataclass(frozen=True)
class Builder:
    layout: Layout
    a: Architecture
    read: Callable[..., Array]  # From a tensor's name and its shape, it gives read-only float32.
    eps: float
    rotary: tuple[Array, Array] | None = None
    parallel: bool = False

    def weights(self, tokens: Array, output: Array, context: int) -> Weights:
        layout, a = self.layout, self.a
        positions = self.read(f"{layout.positions}.weight", context, a.d) if a.positions else None
        blocks = [self._block(f"{layout.blocks}.{number}") for number in range(a.blocks)]
        final_norm = self._norm(layout.final_norm, a.d)
        return Weights(tokens, positions, blocks, final_norm, output, context)

    def _norm(self, name: str, size: int) -> Norm:
        gain = self.read(f"{name}.{self.layout.gain}", size)
        if not self.layout.shift:
            return Norm(rms_norm, self.eps, gain)
        return Norm(layer_norm, self.eps, gain, self.read(f"{name}.{self.layout.shift}", size))

    def _block(self, name: str) -> Block:
        before, between = (self._norm(f"{name}.{each}", self.a.d) for each in self.layout.norms)
        return Block(before, self._attention(name), between, self._ffn(name), self.parallel)

    def _attention(self, block: str) -> Attention:
        a, names = self.a, self.layout.qkv
        sizes = [heads * a.head_size for heads in (a.heads, a.kv_heads, a.kv_heads)]
        parts = zip(names, sizes if len(names) == 3 else [sum(sizes)], strict=True)
        layers = [self._layer(f"{block}.{name}", a.d, size, a.qkv_bias) for name, size in parts]
        qkv = [np.hstack(arrays) for arrays in zip(*layers, strict=True)]
        if self.layout.is_by_head:
            by_head = (each.reshape(*each.shape[:-1], a.heads, 3, -1) for each in qkv)
            qkv = [each.swapaxes(-3, -2).reshape(*each.shape[:-3], -1) for each in by_head]
        out = self._layer(f"{block}.{self.layout.out}", sizes[0], a.d, a.out_bias)
        norms = [self._norm(f"{block}.self_attn.{n}_norm", a.head_size) for n in "qk" if a.qk_norms]
        return Attention(
            a.heads, a.kv_heads, Projection(*qkv), Projection(*out), self.rotary, norms
        )

    def _ffn(self, block: str) -> FeedForward | GatedFeedForward:
        a, (*up, down) = self.a, self.layout.ffn
        arrays = []
        for name, sizes in [*((name, (a.d, a.width)) for name in up), (down, (a.width, a.d))]:
            arrays += self._layer(f"{block}.{name}", *sizes, has_bias=not a.gated)
        fields: list[Any] = [*arrays, a.activation]
        return (GatedFeedForward if a.gated else FeedForward)(*fields)

    def _layer(self, name: str, inputs: int, outputs: int, has_bias: bool) -> list[Array]:
        """Its weights, for row vectors, and then its bias if it has one."""
        if self.layout.is_in_out:
            w = self.read(f"{name}.weight", inputs, outputs)
        else:
            w = np.ascontiguousarray(self.read(f"{name}.weight", outputs, inputs).T)
            w.flags.writeable = False
        return [w, self.read(f"{name}.bias", outputs)] if has_bias else [w]
