"""The tokens view's settings and frame."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.convolution import as_convolution
from ffn_widget.core.network import Trace
from ffn_widget.core.toy import D
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import Frame, image_columns, rounded, significant, span, weight_columns
from ffn_widget.ui.markup import captions, number
from ffn_widget.views import toy
from ffn_widget.views.toy import TokenRow

LIMIT = 2  # where the heatmaps reach full colour
MOST_NAMED = 10  # rows of the nudge's picture that have room for a word
_LABEL_ROOM = 1.7  # times the longest bar

say = captions("tokens")


class Settings(toy.ToySettings):
    activation = toy.activation_setting()
    expansion = toy.expansion_setting()
    token = toy.token_setting(N_("Nudge token"))


def wires(seed: int, expansion: int) -> Frame:
    ffn = toy.block(seed).ffn(expansion, "none")
    matrices = {"w1_wires": ffn.w1, "w2_wires": ffn.w2}
    return Frame(
        data={name: weight_columns(matrix, digits=2) for name, matrix in matrices.items()},
        html={"width": str(D * expansion)},
        css={"units": D * expansion},
    )


def _moves(sublayer: Callable[[Array], Array], x: Array, which: int) -> Array:
    """How far each output row moves when 1 is added to the first number of one input row."""
    nudged = x.copy()
    nudged[which, 0] += 1
    distances: Array = np.linalg.norm(sublayer(nudged) - sublayer(x), axis=1)
    return distances


@remembered(megabytes=4)
def _attention_moves(row: TokenRow) -> tuple[Array, dict[str, Any]]:
    moves = _moves(toy.block(row.seed).attention, toy.input_rows(row.sentence, row.seed), row.token)
    return moves, _columns(moves, row.token)


def _named(rows: int, token: int) -> range:
    """The rows that get a word and a number: evenly spaced, with the nudged one among them."""
    every = math.ceil(rows / MOST_NAMED)
    return range(token % every, rows, every)


def _columns(moves: Array, token: int) -> dict[str, Any]:
    """Only the rows that moved, which for the FFN keeps a long sentence's export small."""
    moved, named = np.flatnonzero(moves).tolist(), _named(len(moves), token)
    return {
        "index": moved,
        "value": significant(moves[moved], 2),
        "longest": significant([moves.max()] * len(moved), 2),  # The labels stand clear of it.
        "label": [number(moves[row], 2) if row in named else "" for row in moved],
    }


def labels(sentence: str) -> Frame:
    words = sentence.split()
    margin = _named(len(words), 0).step / 2  # half a line of text, in rows
    down = span(len(words) - 1 + margin, -margin)
    return Frame(
        props={"attention_plot_y": down, "ffn_plot_y": down},
        html={"words": say.words(words)},
        css={"words": len(words), "words-with-margins": len(words) - 1 + 2 * margin},
    )


def nudged(row: TokenRow, expansion: int, activation: ActivationName) -> Frame:
    x, token = toy.input_rows(row.sentence, row.seed), row.token
    attention, columns = _attention_moves(row)
    ffn = _moves(toy.block(row.seed).ffn(expansion, activation), x, token)
    return Frame(
        data={"attention": columns, "ffn": _columns(ffn, token)},
        # Each has its own scale. In a long sentence, attention's moves are far the smaller.
        props={
            f"{name}_plot_x": span(0, _LABEL_ROOM * (moves.max() or 1))
            for name, moves in {"attention": attention, "ffn": ffn}.items()
        },
        html={
            "verdict": say.verdict(
                row.word,
                is_last=token == len(ffn) - 1,
                by_attention=np.count_nonzero(np.delete(attention, token)),
                by_ffn=np.count_nonzero(np.delete(ffn, token)),
                own_moves=bool(ffn[token]),
            )
        },
    )


def arrays(row: TokenRow, expansion: int, activation: ActivationName) -> Trace:
    return toy.block(row.seed).ffn(expansion, activation).trace(row.x)


def added(row: TokenRow, expansion: int, activation: ActivationName) -> Frame:
    """Both rows are rounded before they are added, so that the printed columns add up."""
    x = toy.block(row.seed).stream(row.sentence.split())[row.token].round(2)
    trace = arrays(row, expansion, activation)
    change = trace.output.round(2)
    drawn = {"input": trace.x, "hidden": trace.hidden, "change": change}
    cells = {"stream": x, "change": change, "sum": x + change}
    return Frame(
        data={name: {"value": rounded(each, 2)} for name, each in drawn.items()},
        html={f"added-{name}": say.cells(each.tolist()) for name, each in cells.items()},
    )


def chosen_word(sentence: str, token: int) -> Frame:
    words = sentence.split()
    return Frame(
        html={
            "named-words": say.named_words(words, _named(len(words), token), token),
            "added-title": say.added_title(words[token]),
        }
    )


def rows(sentence: str, seed: int, expansion: int, activation: ActivationName) -> Frame:
    ffn = toy.block(seed).ffn(expansion, activation)
    trace = ffn.trace(toy.input_rows(sentence, seed))
    convolved = as_convolution(ffn, trace.x)
    matrices = {"x": trace.x, "hidden": trace.hidden, "y": trace.output, "convolved": convolved}
    return Frame(
        data={f"{name}_rows": image_columns(matrix) for name, matrix in matrices.items()},
        html={"convolution": say.convolution(float(np.abs(convolved - trace.output).max()))},
    )


def facts() -> dict[str, Any]:
    return {"limit": LIMIT, "d": D}
