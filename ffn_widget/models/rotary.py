"""The angles of rotary positions, as a config gives them."""

import math

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.core.activations import Array
from ffn_widget.models.encoder import MAX_TOKENS
from ffn_widget.models.options import ConfigOptions


def rotary_tables(
    options: ConfigOptions, size: int, base_key: str, share: tuple[str, float] | None = None
) -> tuple[Array, Array]:
    """Cosines and sines, (positions, angles), for heads of this size.

    Where a family turns only part of a head, `share` is its older key for that, and the default.
    """
    # Older files have "rope_scaling" beside loose keys; newer ones have all in "rope_parameters".
    group = "rope_scaling" if options.get("rope_scaling") else "rope_parameters"
    if not isinstance(options.get(group) or {}, dict):
        raise InputError(f"“{group}” is {quoted(options.get(group))}, but it must be an object.")
    kind = options.get(f"{group}.rope_type") or options.get(f"{group}.type")
    if kind not in (None, "default", "llama3"):
        raise InputError(
            f"“{group}” asks for {quoted(kind)} scaling, which is not implemented: only llama3 is."
        )
    number = options.number
    if share:
        size = int(size * min(1, number(f"{group}.partial_rotary_factor", number(*share))))
    else:
        whole: list[object] = [1]
        options.refuse_others(
            {"partial_rotary_factor": whole, f"{group}.partial_rotary_factor": whole}
        )
    if size % 2:
        raise InputError(f"Rotary positions turn pairs of entries, and {size} is an odd number.")

    base = number(f"{group}.rope_theta", number(base_key, 10000))
    speeds: Array = base ** -(np.arange(0, size, 2) / size)  # radians from one position to the next
    if kind == "llama3":
        speeds = _slowed(speeds, options, group)
    angles = np.outer(np.arange(MAX_TOKENS), speeds)
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


def _slowed(speeds: Array, options: ConfigOptions, group: str) -> Array:
    """Llama 3 slows the angles that made few turns in its first, shorter context."""
    factor, few, many = (
        options.number(f"{group}.{key}")
        for key in ("factor", "low_freq_factor", "high_freq_factor")
    )
    if many <= few:
        raise InputError(f"In “{group}”, “high_freq_factor” must be above “low_freq_factor”.")
    context = options.number(
        f"{group}.original_max_position_embeddings",
        options.number("max_position_embeddings", 2048),
    )
    kept = np.clip((context * speeds / (2 * math.pi) - few) / (many - few), 0, 1)
    slowed: Array = speeds * (kept + (1 - kept) / factor)
    return slowed
