"""Questions about one prompt in one model. Answers are plain data, so that they can be recorded."""

import dataclasses
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.block import softmax
from ffn_widget.core.network import FeedForward
from ffn_widget.models.answers import DRAWS, NEAR_SILENT, SILENCED, Swap, significant
from ffn_widget.models.controls import Controls
from ffn_widget.models.model import Edit, Edits
from ffn_widget.models.model_analysis import ModelAnalysis, largest
from ffn_widget.models.run import Run

LIKELIEST = 5
STRONGEST = 5
_SHOWN_OUTPUTS = 3

Unit = tuple[int, int]  # its block, and its number there


class PromptAnalysis:
    def __init__(self, shared: ModelAnalysis, prompt: str) -> None:
        self._shared, self._model, self._prompt = shared, shared.model, prompt
        self._readable = shared.model.vocabulary.readable
        self._run = shared.model.run_tokens(shared.encoder(prompt))
        self._predicted = int(self._run.probabilities.argmax())
        self._pushes = _pushes(self._run, self._predicted)
        width = self._pushes.shape[1]
        self._pushers = [divmod(i, width) for i in largest(self._pushes.ravel(), SILENCED[-1])]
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
            "pushers": [[b, u, round(float(self._pushes[b, u]), 2)] for b, u in self._pushers],
            "top_pushers": self._pushes.argmax(axis=1).tolist(),  # one for each block
        } | self._cautions()

    def _cautions(self) -> dict[str, Any]:
        """What sets a student's small model apart. A model like GPT-2 has none of these keys."""
        chances, encoder = self._run.probabilities, self._model.encoder
        # An even spread over this many tokens would be as uncertain.
        perplexity = np.exp(-chances @ np.log(np.maximum(chances, 1e-30)))
        found = {
            "guesses_among": len(chances) if perplexity > len(chances) / 2 else 0,
            "characters": encoder.vocabulary.is_characters,
            "no_english": not (encoder.fits("eo") or encoder.fits("EO")),
        }
        return {name: value for name, value in found.items() if value}

    def _likeliest(self, probabilities: Array) -> list[list[Any]]:
        best = largest(probabilities, LIKELIEST)
        return [[self._readable(i), significant(probabilities[i])] for i in best]

    def contributions(self) -> dict[str, Any]:
        """Who writes each of the likeliest words, and what the row says after each sublayer."""
        run, words = self._run, largest(self._run.probabilities, LIKELIEST)
        stopped = softmax(run.weights.scores(run.last_rows()))  # (1 + 2 * blocks, vocabulary)
        stopped[-1] = run.probabilities  # The two differ only by the rounding of a larger product.
        return {
            "leaders": [[self._readable(int(p.argmax())), significant(p.max())] for p in stopped],
            "words": [
                {
                    "attention": [round(float(share), 4) for share in parts.attention],
                    "ffn": [round(float(share), 4) for share in parts.ffn],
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

    def unit(self, block: int, unit: int, sign: int) -> dict[str, Any]:
        return {
            "tenths": np.rint(10 * self._run.blocks[block].hidden[:, unit]).astype(int).tolist(),
            "promoted": self._shared.promoted(block, unit, sign),
            "push": round(float(self._pushes[block, unit]), 2),
        }

    def contexts(self, block: int, unit: int, sign: int) -> list[list[Any]]:
        """The model must have read the sentences before this is asked."""
        return self._shared.contexts.of(block, unit, sign)

    def outcome(self, silence: int, swap: Swap) -> dict[str, Any]:
        """The prediction without the first `silence` pushers, and with an activation swapped."""
        edits = _edits(self._pushers[:silence], swap)
        run = self._model.run_tokens(self._run.token_ids, edits) if edits else self._run
        return {
            "likeliest": self._likeliest(run.probabilities),
            "predicted": significant(run.probabilities[self._predicted]),
        }

    def effects(self, controls: Controls, silence: int, swap: Swap) -> dict[str, Any]:
        """What the same edit does to each control, and what random units do to this prompt.

        A rewording follows this prompt's prediction, and any other control follows its own.
        """
        texts, edits = tuple(text for _, text in controls), _edits(self._pushers[:silence], swap)
        draws = [_edits(self.random_units(n, silence), swap) for n in range(DRAWS) if silence]
        before = after = self._shared.unedited(texts)
        if edits:
            every_text = [*texts, *[self._prompt] * len(draws)]
            after = self._shared.next_tokens(every_text, [edits] * len(texts) + draws)
        changes, known = [], []
        for place, (kind, _text) in enumerate(controls):
            word = self._predicted if kind == "reworded" else int(before[place].argmax())
            changes.append(self._shared.changes(before[place], after[place], word))
            known.append(word in largest(before[place], LIKELIEST))
        chances = [significant(row[self._predicted]) for row in after[len(texts) :]]
        return {"controls": changes, "known": known, "random": chances}

    def random_units(self, draw: int, count: int) -> list[Unit]:
        """For each pusher, another unit of its block. `random()` is the same in every Python."""
        dice, pushers, chosen = random.Random(draw), self._pushers[:count], list[Unit]()
        for block, _ in pushers:
            taken = {unit for b, unit in (*pushers, *chosen) if b == block}
            if free := [unit for unit in range(self._pushes.shape[1]) if unit not in taken]:
                chosen.append((block, free[int(dice.random() * len(free))]))
        return chosen

    def collapse(self, block: int) -> dict[str, Any]:
        """The block's FFN with no activation. It runs in float64, where rounding is negligible."""
        ffn, trace = self._model.ffn(block), self._run.blocks[block]
        weights = {n: w.astype(np.float64) for n, w in vars(ffn).items() if n != "activation"}
        bare, x = dataclasses.replace(ffn, **weights, activation="none"), trace.x.astype(np.float64)
        if not isinstance(bare, FeedForward):
            return {"growth": significant(np.linalg.norm(bare(2 * x)) / np.linalg.norm(bare(x)))}
        merged = bare.collapse()
        rows = {"two": bare(x), "one": merged(x), "trained": trace.output}
        return {
            # A bias that the model lacks is held as zeros, and those are no parameters.
            "sizes": [
                sum(w.size for w in layers if w.any())
                for layers in (weights.values(), (merged.w, merged.b))
            ],
            "gap": significant(np.abs(rows["two"] - rows["one"]).max()),
            "trained_gap": significant(np.abs(rows["trained"] - rows["one"]).max()),
            **{n: [round(float(v), 4) for v in y[-1, :_SHOWN_OUTPUTS]] for n, y in rows.items()},
        }


def _pushes(run: Run, word: int) -> Array:
    """What each unit at the last token adds to the word's lead over the average: (blocks, width).

    This is the direct path alone: what later blocks make of a unit's output is not counted.
    """
    weights = run.weights
    output = weights.unembedding[word] - weights.mean_unembedding
    towards = weights.final_norm.direction(run.last_rows()[-1], output)
    pairs = zip(run.blocks, weights.blocks, strict=True)
    return np.array([trace.hidden[-1] * (block.ffn.w2 @ towards) for trace, block in pairs])


def _edits(silenced: Sequence[Unit], swap: Swap) -> Edits:
    activations = dict([swap] if swap else [])
    return {
        block: Edit(activations.get(block), [unit for b, unit in silenced if b == block])
        for block in {*activations, *(b for b, _unit in silenced)}
    }
