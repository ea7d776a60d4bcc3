"""Find an FFN's weights by their names, in PyTorch, Flax or Keras, and turn them to [in, out]."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.reading.tensors.shapes import Array, as_floats

Layout = Literal["out_in", "in_out"]  # as nn.Linear stores a matrix, and as GPT-2's Conv1D does
Names = tuple[str, ...]  # how the layers' names end

# Each line names the layer that expands, and the one that projects back.
# Layers that are only numbered go by their numbers.
_PLAIN: list[Names] = [
    ("c_fc", "c_proj"),
    ("up_proj", "down_proj"),
    ("dense_h_to_4h", "dense_4h_to_h"),
    ("intermediate.dense", "output.dense"),  # BERT
    ("wi", "wo"),  # T5
]
# These are gate, up and down. Where two lines have the same names, the shapes choose.
_GATED: list[Names] = [
    ("gate_proj", "up_proj", "down_proj"),
    ("gate", "up", "down"),
    ("wi_0", "wi_1", "wo"),  # T5
    ("w1", "w3", "w2"),  # Meta
    ("w1", "w2", "w3"),  # xFormers
    ("fc1", "fc2", "fc3"),  # Raschka
]
# These have the gate and then up in one matrix, and then down.
_FUSED: list[Names] = [("gate_up_proj", "down_proj"), ("w13", "w2"), ("w12", "w3"), ("Wi", "Wo")]
# BERT and T5 keep the block's norm in a module with the FFN's layers.
# Each entry is a layer that shows this, and then the norm's name.
_NORMS_BESIDE = {"intermediate.dense": "output.LayerNorm", "DenseReluDense.wo": "layer_norm"}
_MATRICES: dict[str, Layout] = {"weight": "out_in", "kernel": "in_out"}
_DEEPEST = 20  # dicts within dicts


@dataclass(frozen=True, eq=False)
class _Layer:
    name: str
    stored: Array
    bias: Array | None
    layout: Layout  # as the matrix's name suggests

    def matrix(self, layout: Layout | None = None) -> Array:
        """The weights as (in, out)."""
        return self.stored.T if (layout or self.layout) == "out_in" else self.stored


def plain_weights(state: Mapping[str, Any], layout: Layout | None) -> dict[str, Any]:
    if layout is not None and not (isinstance(layout, str) and layout in _MATRICES.values()):
        raise InputError(f"layout cannot be {quoted(layout)}. Use out_in or in_out.")
    layers = _layers(state)
    if fused := next(_orders(layers, _FUSED), None):
        raise InputError(f"{quoted(fused[0].name)} holds a gate. Use GatedFeedForward.")
    _check_count(layers, 2)
    first, second = next(_orders(layers, _PLAIN), None) or _by_number(layers)
    if layout is None and _ends_with(first.name, "c_fc"):
        layout = _layout_by_shape(first, second)
    if not _fits(first, second, layout):
        doubled = first.matrix(layout).shape[1] == 2 * len(second.matrix(layout))
        raise InputError(
            f"These shapes do not make two layers stored as {layout or first.layout}: "
            f"{_shapes([first, second])}."
            + " If the first holds a gate and then up, call them gate_up_proj and down_proj, "
            "and use GatedFeedForward." * doubled
        )
    weights: dict[str, Any] = {}
    for number, layer in enumerate((first, second), start=1):
        weights[f"w{number}"] = layer.matrix(layout).copy()
        weights[f"b{number}"] = None if layer.bias is None else layer.bias.copy()
    return weights


def is_gated(state: Mapping[str, Any]) -> bool:
    layers = _layers(state)
    return len(layers) == 3 or any(_orders(layers, _FUSED))


def gated_weights(state: Mapping[str, Any]) -> dict[str, Array]:
    layers = _layers(state)
    readings = [[layer.matrix() for layer in order] for order in _orders(layers, _GATED)]
    for both, last in _orders(layers, _FUSED):
        readings.append([*np.array_split(both.matrix(), 2, axis=1), last.matrix()])
    if not readings:
        _check_count(layers, 3)
        raise InputError(
            f"The names {_names(layers)} do not tell which layer is the gate. "
            "Call them gate_proj, up_proj and down_proj."
        )
    if biased := [layer.name for layer in layers if layer.bias is not None]:
        raise InputError(f"A gated network has no biases here, and {quoted(biased[0])} has one.")
    for gate, up, down in readings:
        if gate.shape == up.shape and up.shape[1] == len(down):
            return {"w_gate": gate.copy(), "w_up": up.copy(), "w2": down.copy()}
    raise InputError(f"These shapes do not make a gated network: {_shapes(layers)}.")


def _layers(state: Mapping[str, Any]) -> list[_Layer]:
    if not isinstance(state, Mapping):
        raise InputError(
            f"Pass weights by their names, as in module.state_dict(), not a {type(state).__name__}."
        )
    parts: dict[str, dict[str, Any]] = {}
    for key, values in _flattened(state):
        name, _, kind = key.rpartition(".")
        parts.setdefault(name, {})[kind] = values
    for sign, norm in _NORMS_BESIDE.items():
        if any(_ends_with(name, sign) for name in parts):
            parts = {name: each for name, each in parts.items() if not _ends_with(name, norm)}
    return [_layer(name, each) for name, each in parts.items()]


def _flattened(state: Mapping[Any, Any], path: Names = ()) -> Iterator[tuple[str, Any]]:
    """Flax nests its dicts, and Keras writes dense/kernel:0. Both become names with dots."""
    for key, value in state.items():
        steps = (*path, *map(str, key if isinstance(key, tuple) else [key]))
        if isinstance(value, Mapping) and len(steps) < _DEEPEST:
            yield from _flattened(value, steps)
        else:
            yield ".".join(steps).replace("/", ".").removesuffix(":0"), value


def _layer(name: str, parts: dict[str, Any]) -> _Layer:
    matrix = next((kind for kind in _MATRICES if kind in parts), "weight")
    if others := parts.keys() - {matrix, "bias"}:
        key = f"{name}.{min(others)}".lstrip(".")
        raise InputError(f"{quoted(key, 80)} is neither a layer’s weight nor its bias.")
    arrays = {kind: as_floats(f"{name}.{kind}", values) for kind, values in parts.items()}
    if matrix not in arrays or arrays[matrix].ndim != 2:
        raise InputError(
            f"The layer {quoted(name)} needs a weight that is a matrix. "
            "Pass the state dict of one FFN alone, without a norm."
        )
    return _Layer(name, arrays[matrix], arrays.get("bias"), _MATRICES[matrix])


def _check_count(layers: Sequence[_Layer], count: int) -> None:
    if len(layers) != count:
        advice = {2: "Use FeedForward.", 3: "If one is a gate, use GatedFeedForward."}
        raise InputError(
            f"This network has {count} layers, and the state dict has {len(layers)}: "
            f"{_names(layers)}. " + advice.get(len(layers), "Pass the state dict of one FFN alone.")
        )


def _ends_with(name: str, ending: str) -> bool:
    return f".{name}".endswith(f".{ending}")


def _orders(layers: Sequence[_Layer], known: list[Names]) -> Iterator[list[_Layer]]:
    """The layers in the order of each line of `known` that names them all."""
    for names in known:
        found = [next((each for each in layers if _ends_with(each.name, n)), None) for n in names]
        if len(names) == len(layers) and all(found):
            yield [each for each in found if each]


def _by_number(layers: Sequence[_Layer]) -> list[_Layer]:
    """As in fc1 and fc2, or Keras's dense and dense_1."""
    if len({re.sub(r"_?\d+", "", layer.name) for layer in layers}) > 1:
        raise InputError(
            f"The names {_names(layers)} do not tell which layer comes first. "
            "Number them, as in fc1 and fc2."
        )
    return sorted(layers, key=lambda layer: list(map(int, re.findall(r"\d+", layer.name))))


def _fits(first: _Layer, second: _Layer, layout: Layout | None) -> bool:
    return first.matrix(layout).shape[1] == len(second.matrix(layout)) and all(
        layer.bias is None or layer.bias.shape == layer.matrix(layout).shape[1:]
        for layer in (first, second)
    )


def _layout_by_shape(first: _Layer, second: _Layer) -> Layout:
    """nanoGPT and transformers' GPT-2 use the same names for opposite layouts."""
    fitting = [layout for layout in _MATRICES.values() if _fits(first, second, layout)]
    if len(fitting) < 2:
        return fitting[0] if fitting else first.layout
    inputs, outputs = first.matrix().shape
    if outputs > inputs:  # It has no biases, so it is not GPT-2's, and as nanoGPT's it expands.
        return first.layout
    raise InputError(
        'The shapes do not tell how these matrices are stored. Give layout="out_in" for '
        'nn.Linear, as in nanoGPT, or layout="in_out" for transformers’ GPT-2.'
    )


def _names(layers: Sequence[_Layer]) -> str:
    return quoted(", ".join(layer.name for layer in layers), 120)


def _shapes(layers: Sequence[_Layer]) -> str:
    return ", ".join(
        f"{layer.name}.{kind} {array.shape}"
        for layer in layers
        for kind, array in {"weight": layer.stored, "bias": layer.bias}.items()
        if array is not None
    )
