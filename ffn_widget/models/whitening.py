"""What a block's hidden rows usually look like, so that a rewrite's key can avoid them."""

import numpy as np
from cachetools import LRUCache

from ffn_widget.common.language import _
from ffn_widget.core.activations import Array
from ffn_widget.jobs.progress import report
from ffn_widget.models.free_memory import require
from ffn_widget.models.layers import Texts, Weights, spans

KEPT_MEGABYTES = 80  # Each of GPT-2's blocks takes 38. The newest is kept, however large.


class Whitening:
    def __init__(self, weights: Weights, texts: Texts) -> None:
        self._blocks, self._texts = weights.blocks, spans(texts)
        # A block, and the rows that enter it. Measuring a later block goes on from there.
        self._first = self._reached = 0, weights.embed(texts)
        width = len(weights.blocks[0].ffn.w2)
        # NumPy inverts in float64, with two copies, and a block makes several hidden arrays.
        self._working_bytes = max(36 * width**2, 24 * width * self._texts[-1].stop)
        self._kept: LRUCache[int, Array] = LRUCache(max(1, KEPT_MEGABYTES * 1e6 // (4 * width**2)))

    def matrix(self, block: int) -> Array:
        """(C + λI)⁻¹, where C is the mean of hᵀh, and λ is a tenth of its diagonal's mean."""
        if block not in self._kept:
            require(self._working_bytes)
            h = self._hidden_rows(block)
            c = h.T @ h / len(h)  # (width, width)
            c[np.diag_indices_from(c)] += c.diagonal().mean() / 10
            self._kept[block] = np.linalg.inv(c)
        return self._kept[block]

    def _hidden_rows(self, block: int) -> Array:
        """Each text's first row is left out: with nothing before it, many units are extreme."""
        first, stream = self._reached if self._reached[0] <= block else self._first
        doing = _("Measuring the usual rows of block %(block)s", block=block)
        for number in range(first, block + 1):
            report(doing, number / (block + 2))
            self._reached = number, stream
            step = self._blocks[number](stream, self._texts)
            stream = step.leaving
        return np.delete(step.trace.hidden, [text.start for text in self._texts], axis=0)
