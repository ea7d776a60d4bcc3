"""The collapse view's settings and parts, for the toy block."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import param

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.network import Trace
from ffn_widget.core.toy import MAX_EXPANSION, D
from ffn_widget.jobs.cache import remembered
from ffn_widget.reading.numbers import parse_row
from ffn_widget.ui.frame import Frame, reach_columns
from ffn_widget.ui.settings import control
from ffn_widget.views import toy
from ffn_widget.views.collapse import grid, rows, weights
from ffn_widget.views.toy import TokenRow

WEIGHT_LIMIT = 0.8  # where the heatmaps reach full colour


class Settings(toy.ToySettings):
    activation = toy.activation_setting()
    layers = toy.layers_setting()
    expansion = toy.expansion_setting()
    token = toy.token_setting(clears=("row",), replaced_by="row")
    row = param.Array(
        default=None,
        label=N_("Your own row"),
        doc=N_("Eight numbers to use in place of a token’s row, typed or pasted."),
        metadata=control(
            "area", check=lambda row: tuple(parse_row(row, D)), placeholder="1 -2 0.5 0 3 1 -1 2"
        ),
    )
    marked = weights.unit_setting(lambda expansion: weights.unit_options(D * expansion))


@dataclass(frozen=True)
class Input(TokenRow):
    row: tuple[float, ...] | None  # typed, in place of the token's

    @property
    def x(self) -> Array:
        return np.array(self.row) if self.row else super().x


def _all_outputs(seed: int, x: Array) -> Array:
    """(expansions, activations, …, d). A narrower network's hidden row begins the widest's."""
    widest = [toy.block(seed).ffn(MAX_EXPANSION, a) for a in toy.PLAIN_ACTIVATIONS]
    hidden = np.array([ffn.trace(x).hidden for ffn in widest])
    networks = [toy.block(seed).ffn(e, "none") for e in toy.EXPANSIONS]
    return np.array([hidden[..., : len(ffn.w2)] @ ffn.w2 + ffn.b2 for ffn in networks])


def arrays(given: Input, expansion: int, activation: ActivationName, layers: int) -> Trace:
    ffn = toy.block(given.seed).ffn(expansion, activation)
    return ffn.trace(given.x) if layers == 2 else rows.unlayered(given.x, ffn.collapse())


def bars(given: Input, expansion: int, activation: ActivationName, layers: int) -> Frame:
    ffn = toy.block(given.seed).ffn(expansion, activation)
    name, origin = ("", "typed") if given.row else (given.word, "toy")
    return rows.compared(ffn, ffn.collapse(), given.x, layers, name, origin)


def reach(sentence: str, seed: int, row: tuple[float, ...] | None) -> Frame:
    """Scales that hold every state of the main controls, so a bar moves only if its number does."""
    x = np.array(row) if row else toy.input_rows(sentence, seed)
    return Frame({"reach": reach_columns(input=x, output=_all_outputs(seed, x))})


def hidden_reach(given: Input) -> Frame:
    """One token's, at the largest width. Every token's would leave these thin bars too short."""
    pre = toy.block(given.seed).ffn(MAX_EXPANSION, "none").trace(given.x).pre
    return Frame({"reach": reach_columns(hidden=pre)})


def matrices(seed: int, expansion: int) -> Frame:
    ffn = toy.block(seed).ffn(expansion, "none")
    return weights.matrices(ffn, ffn.collapse(), WEIGHT_LIMIT)


def marks(expansion: int, marked: int | str) -> Frame:
    return weights.marks(D, D * expansion, D, marked)


@remembered(megabytes=8)
def _window(seed: int) -> grid.Window:
    merged = np.array([toy.block(seed).ffn(e, "none").collapse().w[:2] for e in toy.EXPANSIONS])
    return grid.window(merged, _all_outputs(seed, np.pad(grid.POINTS, [(0, 0), (0, D - 2)])))


def pushed_grid(seed: int, expansion: int, activation: ActivationName, layers: int) -> Frame:
    return grid.pushed(toy.block(seed).ffn(expansion, activation), layers, _window(seed))


def facts() -> dict[str, Any]:
    d, width = 768, 3072
    return {
        "d": D,
        "outputs": D,
        "has_grid": True,
        "gpt2_two": 2 * d * width + width + d,
        "gpt2_one": d * d + d,
    }
