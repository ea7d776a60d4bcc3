"""A learner's own network and rows, which take the toy block's place."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_, _
from ffn_widget.core.activations import ACTIVATIONS, Array
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward, GatedFeedForward, Linear
from ffn_widget.core.toy import draw
from ffn_widget.jobs.slow import Call
from ffn_widget.reading.tensors.shapes import as_floats
from ffn_widget.ui.about import Material
from ffn_widget.ui.markup import activation_label
from ffn_widget.ui.settings import Options, choice

MAX_WEIGHTS = 50_000_000
MAX_ROWS = 1024
MAX_ENTRY = 1e30  # so that no product overflows
SEEDED_ROWS = 4
# How much of a large network is drawn. The verdicts are about all of it.
DRAWN_NUMBERS, DRAWN_UNITS = 32, 64
LEAST_RANGE = 1e-4  # of an axis. A network that has not been trained may give tiny numbers.

NETWORK_CLASSES: dict[Material | None, type[FeedForward | GatedFeedForward]] = {
    "network": FeedForward,
    "gated network": GatedFeedForward,
}


@dataclass(frozen=True, eq=False)
class OwnNetwork:
    """A copy in float64, where rounding is too small to be mistaken for a difference."""

    ffn: Any  # a FeedForward or a GatedFeedForward
    rows: Array  # (tokens, d)
    seeded: bool  # whether the rows are ours
    precision: str  # of the weights as they were given

    @classmethod
    def of(cls, ffn: FeedForward | GatedFeedForward, rows: Any = None) -> "OwnNetwork":
        weights = {n: w for n, w in vars(ffn).items() if isinstance(w, np.ndarray)}
        size = sum(w.size for w in weights.values())
        if size > MAX_WEIGHTS or not all(w.size for w in weights.values()):
            raise InputError(
                f"The network has {size:,} parameters. The lesson shows up to {MAX_WEIGHTS:,}, "
                "in layers that are not empty."
            )
        d, outputs = len(next(iter(weights.values()))), ffn.w2.shape[1]
        if isinstance(ffn, FeedForward) and d * outputs > MAX_WEIGHTS:
            raise InputError(
                f"Merged into one layer, this network would have {d:,} × {outputs:,} weights. "
                f"The lesson shows up to {MAX_WEIGHTS:,}."
            )
        x = _seeded_rows(d) if rows is None else _given_rows(rows, d)
        copies: dict[str, Any] = {name: _copied(name, w) for name, w in weights.items()}
        return cls(dataclasses.replace(ffn, **copies), x, rows is None, ffn.w2.dtype.name)

    @property
    def kind(self) -> Material:
        return "gated network" if isinstance(self.ffn, GatedFeedForward) else "network"

    @cached_property
    def merged(self) -> Linear:
        """The one layer that a plain network's two make."""
        call = Call(self._merge, (), "own network", _("Merging the two layers"), local=True)
        layer: Linear = call.result() if self.ffn.w2.size > 200_000 else self._merge()
        return layer

    def _merge(self) -> Any:
        return self.ffn.collapse()

    def activation_setting(self) -> Any:
        labelled = {activation_label(name): name for name in ACTIVATIONS}
        return choice(
            N_("Activation"), labelled, self.ffn.activation, N_("What stands between the layers.")
        )

    def token_setting(self) -> Any:
        # The setting goes into a class, and only Python's rare full collection frees a class.
        # So it must not hold on to `self`, and with it the weights.
        rows = Options.numbered([str(n) for n in range(len(self.rows))])
        kind = "chips" if len(self.rows) <= 8 else "slider"
        return choice(
            N_("Row"), lambda: rows, doc=N_("Which of the rows is used, from 0."), kind=kind
        )

    def facts(self) -> dict[str, Any]:
        width, outputs = self.ffn.w2.shape
        sizes = {"d": self.rows.shape[1], "width": width, "outputs": outputs}
        drawn = {"numbers": DRAWN_NUMBERS, "units": DRAWN_UNITS}
        return {"own": {**sizes, **drawn, "seeded": self.seeded, "precision": self.precision}}


def _seeded_rows(d: int) -> Array:
    """Of mean 0 and variance 1, as a layer norm leaves them. That would spoil a very short row."""
    rows = draw(0, "own rows", SEEDED_ROWS, d)
    return layer_norm(rows) if d > 4 else rows


def _given_rows(rows: Any, d: int) -> Array:
    x = as_floats("rows", rows)
    x = x[0] if x.ndim == 3 and len(x) == 1 else x  # a batch of one text
    if x.ndim not in (1, 2) or x.shape[-1] != d or not x.size:
        turned = " It looks transposed." if x.ndim == 2 and len(x) == d else ""
        raise InputError(f"rows has shape {x.shape}, but this network needs (tokens, {d}).{turned}")
    if x.size > MAX_ROWS * d:
        raise InputError(f"There are {len(x):,} rows. The lesson shows up to {MAX_ROWS:,}.")
    return _copied("rows", np.atleast_2d(x))


def _copied(name: str, array: Array) -> Array:
    if not -MAX_ENTRY < float(array.min()) <= float(array.max()) < MAX_ENTRY:
        raise InputError(f"{name} holds nan, or a number beyond ±1e30. Has the training diverged?")
    return array.astype(np.float64)
