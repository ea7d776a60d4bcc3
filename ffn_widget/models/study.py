"""Questions about one prompt in one model. Answers are plain data, so that they can be recorded."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ffn_widget.core.activations import ActivationName, Array
from ffn_widget.core.network import FeedForward
from ffn_widget.models.memories import Memories, promoted
from ffn_widget.models.model import Edit, Model

LIKELIEST = 5
STRONGEST = 5
SILENCED = (0, 1, 5, 10)  # how many of the pushing units can be silenced
SWAPS: tuple[ActivationName, ...] = ("none", "relu", "gelu")
NEAR_SILENT = 0.2  # GELU never goes below −0.17, so this holds every unit that it shuts.
_SHOWN_OUTPUTS = 3


class Ask(Protocol):
    """Puts a question to a `Study`, by the name of its method, or to a recording of one."""

    def __call__(self, question: str, *arguments: Any) -> Any: ...


class Study:
    def __init__(self, model: Model, prompt: str, memories: Callable[[], Memories]) -> None:
        self._model, self._weights, self._memories = model, model._weights, memories
        self._run = model._forward(model._encode(prompt), {}, None)
        self._predicted = int(self._run.probabilities.argmax())
        self._pushers = self._rank_pushers()

    def __call__(self, question: str, *arguments: Any) -> Any:
        return getattr(self, question)(*arguments)

    def overview(self) -> dict[str, Any]:
        ffn = self._weights.blocks[0].ffn
        return {
            "tokens": [self._model._vocabulary.readable(i) for i in self._run.token_ids],
            "blocks": len(self._weights.blocks),
            "width": len(ffn.w2),
            "activation": ffn.activation,
            "gated": not isinstance(ffn, FeedForward),
            "likeliest": self._likeliest(self._run.probabilities),
            "pushers": [[b, u, round(push, 2)] for b, u, push in self._pushers],
        }

    def _likeliest(self, probabilities: Array) -> list[list[Any]]:
        return [
            [self._model._vocabulary.readable(i), _significant(probabilities[i])]
            for i in np.argsort(-probabilities)[:LIKELIEST]
        ]

    def _rank_pushers(self) -> list[tuple[int, int, float]]:
        """What each unit at the last token adds to the predicted token's lead over the average.

        This is the direct path alone: what later blocks make of a unit's output is not counted.
        """
        norm, unembedding = self._weights.final_norm, self._weights.unembedding
        stream = norm.centred(self._run._streams[-1][-1] + self._run.blocks[-1].output[-1])
        towards = (unembedding[self._predicted] - self._model._average_token) * norm.gain
        direction = norm.centred(towards) / np.sqrt((stream * stream).mean() + norm.eps)
        pushes = np.array(
            [
                trace.hidden[-1] * (block.ffn.w2 @ direction)
                for block, trace in zip(self._weights.blocks, self._run.blocks, strict=True)
            ]
        )
        order = np.argsort(-pushes, axis=None)[: SILENCED[-1]]
        width = pushes.shape[1]
        return [(i // width, i % width, float(pushes.flat[i])) for i in order.tolist()]

    def units(self, block: int, position: int) -> dict[str, Any]:
        hidden = self._run.blocks[block].hidden[position]
        return {
            "tenths": np.rint(10 * hidden).astype(int).tolist(),
            "strongest": np.argsort(-np.abs(hidden))[:STRONGEST].tolist(),
            "silent": int((np.abs(hidden) < NEAR_SILENT).sum()),
        }

    def memory(self, block: int, unit: int, sign: int) -> dict[str, Any]:
        return {
            "tenths": np.rint(10 * self._run.blocks[block].hidden[:, unit]).astype(int).tolist(),
            "contexts": self._memories().contexts(block, unit, sign),
            "promoted": promoted(self._model, block, unit, sign),
        }

    def outcome(self, silence: int, swap: tuple[int, ActivationName] | None) -> dict[str, Any]:
        """The prediction without the first `silence` pushers, and with an activation swapped."""
        units = defaultdict(list)
        for block, unit, _ in self._pushers[:silence]:
            units[block].append(unit)
        edits = {block: Edit(silence=silenced) for block, silenced in units.items()}
        if swap:
            edits[swap[0]] = Edit(activation=swap[1], silence=units[swap[0]])
        run = self._model._forward(self._run.token_ids, edits, self._run) if edits else self._run
        return {
            "likeliest": self._likeliest(run.probabilities),
            "predicted": _significant(run.probabilities[self._predicted]),
        }

    def collapse(self, block: int) -> dict[str, Any]:
        """The block's FFN with no activation, in float64: float32 would blur the result."""
        ffn, x = self._weights.blocks[block].ffn, self._run.blocks[block].x.astype(np.float64)
        arrays = {n: w.astype(np.float64) for n, w in vars(ffn).items() if n != "activation"}
        bare = dataclasses.replace(ffn, **arrays, activation="none")
        two = bare(x)
        if not isinstance(bare, FeedForward):
            return {"growth": _significant(np.linalg.norm(bare(2 * x)) / np.linalg.norm(two))}
        merged = bare.collapse()
        rows = {"two": two, "one": merged(x), "trained": self._run.blocks[block].output}
        return {
            "sizes": [sum(w.size for w in arrays.values()), merged.w.size + merged.b.size],
            "gap": _significant(np.abs(two - rows["one"]).max()),
            "trained_gap": _significant(np.abs(rows["trained"] - rows["one"]).max()),
            **{n: [round(float(v), 4) for v in y[-1, :_SHOWN_OUTPUTS]] for n, y in rows.items()},
        }


def readable_units(ask: Ask, block: int, position: int) -> list[int]:
    """The units that a recording can read here: the strongest, and the last token's pushers."""
    overview = ask("overview")
    at_last = position == len(overview["tokens"]) - 1
    pushers = [unit for b, unit, _ in overview["pushers"] if b == block and at_last]
    return list(dict.fromkeys(ask("units", block, position)["strongest"] + pushers))


def sign_of(ask: Ask, block: int, position: int, unit: int) -> int:
    """A gated unit can be strongly negative. It then writes the opposite of its output row."""
    negative = ask("units", block, position)["tenths"][unit] < 0
    return -1 if negative and ask("overview")["gated"] else 1


def _significant(value: Any) -> float:
    return float(f"{value:.4g}")
