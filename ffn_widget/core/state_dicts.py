"""Find an FFN's weights in a PyTorch state dict, and turn them to [in, out]."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from ffn_widget.core.activations import Array
from ffn_widget.core.shapes import as_floats
from ffn_widget.errors import InputError, quoted

Layout = Literal["out_in", "in_out"]  # as nn.Linear stores a matrix, and as GPT-2's Conv1D does
Layers = dict[str, dict[str, Array]]  # a layer's name -> its "weight", and perhaps its "bias"

# The layer that expands, and the one that projects back. Numbered layers go by their numbers.
_PLAIN = [
    ("c_fc", "c_proj"),
    ("fc1", "fc2"),
    ("linear1", "linear2"),
    ("up_proj", "down_proj"),
    ("dense_h_to_4h", "dense_4h_to_h"),
]
_GATED = [("gate_proj", "up_proj", "down_proj"), ("gate", "up", "down")]


def _layers(state: Mapping[str, Any], count: int) -> Layers:
    if not isinstance(state, Mapping):
        raise InputError(f"Pass module.state_dict(), not a {type(state).__name__}.")
    parts = {key: str(key).rpartition(".") for key in state}
    if strays := [key for key, (_, _, kind) in parts.items() if kind not in ("weight", "bias")]:
        raise InputError(f"{quoted(strays[0], 80)} is neither a layer’s weight nor its bias.")
    names = list(dict.fromkeys(name for name, _, _ in parts.values()))
    if len(names) != count:
        cure = {2: "Use FeedForward.", 3: "If one is a gate, use GatedFeedForward."}
        raise InputError(
            f"This network has {count} layers, and the state dict has {len(names)}: "
            f"{quoted(', '.join(names), 120)}. "
            + cure.get(len(names), "Pass the state dict of one FFN alone.")
        )
    layers: Layers = {name: {} for name in names}
    for key, (name, _, kind) in parts.items():
        layers[name][kind] = as_floats(key, state[key])
    for name, layer in layers.items():
        if "weight" not in layer or layer["weight"].ndim != 2:
            raise InputError(f"The layer {quoted(name)} needs a weight that is a matrix.")
    return layers


def _named(layers: Layers, known: list[Any]) -> list[str] | None:
    by_ending = {name.rpartition(".")[2]: name for name in layers}
    return next(
        ([by_ending[n] for n in names] for names in known if {*names} == {*by_ending}), None
    )


def _fits(first: dict[str, Array], second: dict[str, Array], layout: Layout) -> bool:
    inputs, outputs = (1, 0) if layout == "out_in" else (0, 1)
    return first["weight"].shape[outputs] == second["weight"].shape[inputs] and all(
        layer["bias"].shape == (layer["weight"].shape[outputs],)
        for layer in (first, second)
        if "bias" in layer
    )


def _layout(first: dict[str, Array], second: dict[str, Array]) -> Layout:
    """nanoGPT and transformers' GPT-2 use the same names for opposite layouts."""
    both: list[Layout] = ["out_in", "in_out"]
    fitting = [layout for layout in both if _fits(first, second, layout)]
    if len(fitting) < 2:
        return (fitting or both)[0]
    rows, columns = first["weight"].shape
    if rows > columns:  # It has no biases, so it is not GPT-2's, and as nanoGPT's it expands.
        return "out_in"
    raise InputError(
        'The shapes do not tell how these matrices are stored. Give layout="out_in" for '
        'nn.Linear, as in nanoGPT, or layout="in_out" for transformers’ GPT-2.'
    )


def plain_weights(state: Mapping[str, Any], layout: Layout | None) -> dict[str, Any]:
    if layout not in (None, "out_in", "in_out"):
        raise InputError(f"layout cannot be {quoted(layout)}. Use out_in or in_out.")
    layers = _layers(state, 2)
    names = _named(layers, _PLAIN)
    if names is None:
        if len({re.sub(r"\d+", "", name) for name in layers}) > 1:
            raise InputError(
                f"The names {quoted(', '.join(layers), 120)} do not tell which layer comes first. "
                "Number them, as in fc1 and fc2."
            )
        names = sorted(layers, key=lambda name: list(map(int, re.findall(r"\d+", name))))
    first, second = (layers[name] for name in names)
    layout = layout or (_layout(first, second) if names[0].endswith("c_fc") else "out_in")
    if not _fits(first, second, layout):
        shapes = ", ".join(f"{n}.{kind} {a.shape}" for n in names for kind, a in layers[n].items())
        raise InputError(f"These shapes do not make two layers stored as {layout}: {shapes}.")
    weights: dict[str, Any] = {}
    for number, layer in enumerate((first, second), start=1):
        weights[f"w{number}"] = (
            layer["weight"].T if layout == "out_in" else layer["weight"]
        ).copy()
        weights[f"b{number}"] = layer["bias"].copy() if "bias" in layer else None
    return weights


def is_gated(state: Mapping[str, Any]) -> bool:
    return sum(key.endswith("weight") for key in state) == 3


def gated_weights(state: Mapping[str, Any]) -> dict[str, Array]:
    layers = _layers(state, 3)
    names = _named(layers, _GATED)
    if names is None:
        raise InputError(
            f"The names {quoted(', '.join(layers), 120)} do not tell which layer is the gate. "
            "Call them gate_proj, up_proj and down_proj."
        )
    for name in names:
        if "bias" in layers[name]:
            raise InputError(f"A gated network has no biases here, and {quoted(name)} has one.")
    matrices = (layers[name]["weight"].T.copy() for name in names)
    return dict(zip(("w_gate", "w_up", "w2"), matrices, strict=True))
