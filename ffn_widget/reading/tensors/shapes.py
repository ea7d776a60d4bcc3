"""Checks that name a wrong shape before NumPy can broadcast it into a wrong answer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]


def as_floats(name: str, values: Any) -> Array:
    """An array of real numbers, from lists, an array or a PyTorch tensor."""
    try:
        if hasattr(values, "detach"):  # NumPy has no bfloat16, and float32 holds it exactly.
            values = values.detach().cpu()
            values = values.float() if "bfloat16" in str(values.dtype) else values
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length.") from error
    except (TypeError, RuntimeError) as error:  # a tensor that is sparse, of 8 bits, or not loaded
        raise ValueError(f"{name} cannot be read as numbers: {error}") from error
    if array.dtype.name in ("float16", "bfloat16"):
        return array.astype(np.float32)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {_kind(values, array)}.")
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def _kind(values: object, array: Array) -> str:
    return str(array.dtype) if array.ndim else type(values).__name__


def check_weights(network: object, **axes: str) -> None:
    """Make the named fields of a frozen dataclass arrays whose like-named axes agree.

    A bias that is None becomes zeros.
    """
    layouts = {name: layout.split() for name, layout in axes.items()}
    arrays = {
        name: as_floats(name, getattr(network, name))
        for name, labels in layouts.items()
        if len(labels) > 1 or getattr(network, name) is not None
    }
    sizes: dict[str, int] = {}
    if fault := _misfit(arrays, layouts, sizes):
        if not _misfit({name: array.T for name, array in arrays.items()}, layouts, {}):
            fault = (
                "The matrices look transposed. They must be [in, out], while nn.Linear stores "
                f"[out, in]: pass each one's .T, or use from_state_dict. {fault}"
            )
        raise ValueError(fault)
    dtype = np.result_type(*arrays.values())
    for name, labels in layouts.items():
        array = arrays[name] if name in arrays else np.zeros(sizes[labels[0]], dtype)
        object.__setattr__(network, name, array)


def _misfit(arrays: dict[str, Array], layouts: dict[str, list[str]], sizes: dict[str, int]) -> str:
    """What is wrong with the first array that does not fit, if any. Fills in `sizes`."""
    for name, array in arrays.items():
        labels = layouts[name]
        fits = array.ndim == len(labels) and all(
            sizes.get(label, size) == size for label, size in zip(labels, array.shape, strict=True)
        )
        if not fits:
            wanted = ", ".join(f"{a}={sizes[a]}" if a in sizes else a for a in labels)
            return f"{name} has shape {array.shape}, but it must be ({wanted})."
        sizes.update(zip(labels, array.shape, strict=True))
    return ""


def as_rows(x: ArrayLike, weights: Array) -> Array:
    rows, d = as_floats("x", x), weights.shape[-2]
    if rows.ndim not in (1, 2) or rows.shape[-1] != d:
        raise ValueError(f"x has shape {rows.shape}, but it must be ({d},) or (tokens, {d}).")
    return rows


def as_shape(upstream: ArrayLike, output: Array) -> Array:
    array = as_floats("upstream", upstream)
    if array.shape != output.shape:
        raise ValueError(f"upstream has shape {array.shape}, but the output has {output.shape}.")
    return array.astype(output.dtype, copy=False)
