"""Checks that name a wrong shape before NumPy can broadcast it into a wrong answer."""

import numpy as np
from numpy.typing import ArrayLike

from ffn_widget.core.activations import Array


def _floats(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length.") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}.")
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def check_weights(network: object, **axes: str) -> None:
    """Make the named fields of a frozen dataclass arrays whose like-named axes agree."""
    sizes: dict[str, int] = {}
    for name, layout in axes.items():
        array, labels = _floats(name, getattr(network, name)), layout.split()
        fits = array.ndim == len(labels) and all(
            sizes.get(label, size) == size for label, size in zip(labels, array.shape, strict=True)
        )
        if not fits:
            wanted = ", ".join(f"{a}={sizes[a]}" if a in sizes else a for a in labels)
            raise ValueError(f"{name} has shape {array.shape}, but it must be ({wanted}).")
        sizes.update(zip(labels, array.shape, strict=True))
        object.__setattr__(network, name, array)


def as_rows(x: ArrayLike, weights: Array) -> Array:
    rows, d = _floats("x", x), weights.shape[-2]
    if rows.ndim not in (1, 2) or rows.shape[-1] != d:
        raise ValueError(f"x has shape {rows.shape}, but it must be ({d},) or (tokens, {d}).")
    return rows


def as_shape(upstream: ArrayLike, output: Array) -> Array:
    array = _floats("upstream", upstream)
    if array.shape != output.shape:
        raise ValueError(f"upstream has shape {array.shape}, but the output has {output.shape}.")
    return array.astype(output.dtype, copy=False)
