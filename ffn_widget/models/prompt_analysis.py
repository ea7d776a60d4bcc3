"""Questions about one prompt in one model. Answers are plain data, so that they can be recorded."""

import random
from typing import Any

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward
from ffn_widget.models.answers import DRAWS, NEAR_SILENT, Swap, significant
from ffn_widget.models.controls import Controls
from ffn_widget.models.model_analysis import ModelAnalysis, Unit, edits_for, largest

LIKELIEST = 5
STRONGEST = 5
_SHOWN_OUTPUTS = 3


class PromptAnalysis:
    def __init__(self, shared: ModelAnalysis, prompt: str) -> None:
        self._shared, self._model, self._prompt = shared, shared.model, prompt
        self._run = shared.model.run_tokens(shared.encoder(prompt))
        self._pushers = shared.pushers(self._run)
        self._readable = shared.model.vocabulary.readable
        self._predicted = int(self._run.probabilities.argmax())
        self.nbytes = self._run.nbytes

    def __call__(self, question: str, *arguments: Any) -> Any:
        return getattr(self, question)(*arguments)

    def overview(self) -> dict[str, Any]:
        ffn = self._model.ffn(0)
        return {
            "tokens": [self._readable(i) for i in self._run.token_ids],
            "added": self._model.vocabulary.added(self._prompt),
            "blocks": len(self._run.blocks),
            "width": len(ffn.w2),
            "activation": ffn.activation,
            "gated": not isinstance(ffn, FeedForward),
            "likeliest": self._likeliest(self._run.probabilities),
            "pushers": [[b, u, round(push, 2)] for b, u, push in self._pushers],
        }

    def _likeliest(self, probabilities: Array) -> list[list[Any]]:
        best = largest(probabilities, LIKELIEST)
        return [[self._readable(i), significant(probabilities[i])] for i in best]

    def contributions(self) -> dict[str, Any]:
        """Who writes each of the likeliest words, and what the row says after each sublayer."""
        run, words = self._run, largest(self._run.probabilities, LIKELIEST)
        stopped = softmax(run.weights.scores(run.last_rows()))  # (1 + 2 * blocks, vocabulary)
        stopped[-1] = run.probabilities  # The same, but for the rounding of a larger product.
        return {
            "leaders": [[self._readable(int(p.argmax())), significant(p.max())] for p in stopped],
            "words": [
                {
                    "attention": np.round(parts.attention, 4).tolist(),
                    "ffn": np.round(parts.ffn, 4).tolist(),
                    "rest": round(parts.rest, 4),
                    "chances": [significant(chance) for chance in stopped[:, word]],
                }
                for word, parts in zip(words, map(run.contributions, words), strict=True)
            ],
        }

    def units(self, block: int, position: int) -> dict[str, Any]:
        hidden = self._run.blocks[block].hidden[position]
        return {
            "tenths": np.rint(10 * hidden).astype(int).tolist(),
            "strongest": largest(np.abs(hidden), STRONGEST),
            "silent": int((np.abs(hidden) < NEAR_SILENT).sum()),
        }

    def memory(self, block: int, unit: int, sign: int) -> dict[str, Any]:
        return {
            "tenths": np.rint(10 * self._run.blocks[block].hidden[:, unit]).astype(int).tolist(),
            "promoted": self._shared.promoted(block, unit, sign),
        }

    def contexts(self, block: int, unit: int, sign: int) -> list[list[Any]]:
        """The model’s memories must have been read."""
        return self._shared.memories.contexts(block, unit, sign)

    def _top(self, count: int) -> list[Unit]:
        return [(block, unit) for block, unit, _ in self._pushers[:count]]

    def outcome(self, silence: int, swap: Swap) -> dict[str, Any]:
        """The prediction without the first `silence` pushers, and with an activation swapped."""
        edits = edits_for(self._top(silence), swap)
        run = self._model.run_tokens(self._run.token_ids, edits) if edits else self._run
        return {
            "likeliest": self._likeliest(run.probabilities),
            "predicted": significant(run.probabilities[self._predicted]),
        }

    def _encoded(self, controls: Controls, reworded: bool) -> tuple[tuple[int, ...], ...]:
        texts = [text for kind, text in controls if (kind == "reworded") == reworded]
        return tuple(tuple(self._model.encoder(text)) for text in texts)

    def baseline(self, controls: Controls) -> list[list[Any]]:
        """Each control's word, its chance, and whether it is among the likeliest there.

        The word of a rewording is this prompt's prediction; that of any other is its own.
        Rewordings come first among controls.
        """
        word, rows = self._predicted, self._shared.unedited(self._encoded(controls, reworded=True))
        found = [(word, row[word], word in largest(row, LIKELIEST)) for row in rows]
        found += [(*c, True) for c in self._shared.first_choices(self._encoded(controls, False))]
        return [[self._readable(i), significant(chance), known] for i, chance, known in found]

    def elsewhere(self, controls: Controls, silence: int, swap: Swap) -> list[float]:
        """Those words' chances after the edit; then this prompt's, with random units instead."""
        reworded, rest = self._encoded(controls, True), self._encoded(controls, False)
        draws = [self._random(draw, silence) for draw in range(DRAWS if silence else 0)]
        words = [self._predicted] * len(reworded)
        words += [word for word, _ in self._shared.first_choices(rest)]
        words += [self._predicted] * len(draws)
        texts = (*reworded, *rest, *[tuple(self._run.token_ids)] * len(draws))
        rows = self._shared.chances(texts, [self._top(silence)] * len(controls) + draws, swap)
        return [significant(row[word]) for row, word in zip(rows, words, strict=True)]

    def _random(self, draw: int, count: int) -> list[Unit]:
        """For each pusher, another unit of its block. `random()` is the same in every Python."""
        dice, width, chosen = random.Random(draw), len(self._model.ffn(0).w2), list[Unit]()
        for block, _ in self._top(count):
            taken = {unit for b, unit in (*self._top(count), *chosen) if b == block}
            if free := [unit for unit in range(width) if unit not in taken]:
                chosen.append((block, free[int(dice.random() * len(free))]))
        return chosen

    def collapse(self, block: int) -> dict[str, Any]:
        """The block's FFN with no activation, in float64."""
        (bare, merged), trace = self._shared.bare(block), self._run.blocks[block]
        x = trace.x.astype(np.float64)
        if merged is None:
            once, twice = np.split(bare(np.vstack([x, 2 * x])), 2)
            return {"growth": significant(np.linalg.norm(twice) / np.linalg.norm(once))}
        rows = {"two": bare(x), "one": merged(x), "trained": trace.output}
        weights = [w for name, w in vars(bare).items() if name != "activation"]
        return {
            "sizes": [sum(w.size for w in weights), merged.w.size + merged.b.size],
            "gap": significant(np.abs(rows["two"] - rows["one"]).max()),
            "trained_gap": significant(np.abs(rows["trained"] - rows["one"]).max()),
            **{n: [round(float(v), 4) for v in y[-1, :_SHOWN_OUTPUTS]] for n, y in rows.items()},
        }
