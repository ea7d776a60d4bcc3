"""A teacher's network, on its way from an export to the browser's Python."""

import io
from typing import Any

import numpy as np

from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.views.own import OwnNetwork

MAX_WEIGHTS = 1_000_000  # They take 8 MB of the page.


def _weights(network: OwnNetwork) -> dict[str, Any]:
    return {name: w for name, w in vars(network.ffn).items() if isinstance(w, np.ndarray)}


def is_small(network: OwnNetwork) -> bool:
    return bool(sum(w.size for w in [network.rows, *_weights(network).values()]) <= MAX_WEIGHTS)


def as_bytes(network: OwnNetwork) -> bytes:
    """The arrays one after another, behind their names. An .npz file would hold today's date."""
    facts = {"activation": network.ffn.activation, "precision": network.precision}
    arrays = {"rows": network.rows, "seeded": network.seeded, **facts, **_weights(network)}
    file = io.BytesIO()
    for array in [list(arrays), *arrays.values()]:
        np.save(file, array)
    return file.getvalue()


def from_bytes(data: bytes) -> OwnNetwork:
    file = io.BytesIO(data)
    arrays = {str(name): np.load(file) for name in np.load(file)}
    rows, seeded, precision = arrays.pop("rows"), arrays.pop("seeded"), arrays.pop("precision")
    kind: Any = GatedFeedForward if "w_gate" in arrays else FeedForward
    ffn = kind(activation=str(arrays.pop("activation")), **arrays)
    return OwnNetwork(ffn, rows, bool(seeded), str(precision))
