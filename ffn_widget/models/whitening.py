"""What a block's hidden rows usually look like, so that a rewrite's key can avoid them."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from itertools import accumulate

import numpy as np

from ffn_widget.common.language import _
from ffn_widget.core.activations import Array
from ffn_widget.core.network import Trace
from ffn_widget.models.files import Progress
from ffn_widget.models.layers import FfnInput, Texts

KEPT_MEGABYTES = 500  # GPT-2's twelve blocks take 453. The newest is kept, however large.

Resume = tuple[int, FfnInput] | None
Walk = Callable[[Texts, Resume], Iterator[tuple[FfnInput, Trace]]]


class Whitening:
    def __init__(self, texts: Texts, walk: Walk) -> None:
        self._texts, self._walk = texts, walk
        self._kept: OrderedDict[int, Array] = OrderedDict()
        self._reached: Resume = None  # A later block goes on from here.

    def matrix(self, block: int, progress: Progress) -> Array:
        """(C + λI)⁻¹, where C is the mean of hᵀh, and λ is a tenth of its diagonal's mean."""
        if (inverse := self._kept.pop(block, None)) is None:
            h = self._hidden_rows(block, progress)
            c = h.T @ h / len(h)  # (width, width)
            c[np.diag_indices_from(c)] += c.diagonal().mean() / 10
            inverse = np.linalg.inv(c)
        self._kept[block] = inverse
        while len(self._kept) > max(1, KEPT_MEGABYTES * 1e6 // inverse.nbytes):
            self._kept.popitem(last=False)
        return inverse

    def _hidden_rows(self, block: int, progress: Progress) -> Array:
        """Less each text's first: with nothing before it, many units are extreme there."""
        resume = self._reached if self._reached and self._reached[0] <= block else None
        first, steps = resume[0] if resume else 0, self._walk(self._texts, resume)
        for reached in range(first, block + 1):
            progress(
                _("Measuring the usual rows of block %(block)s", block=block), reached / (block + 2)
            )
            ffn_input, trace = next(steps)
        self._reached = block, ffn_input
        starts = list(accumulate(map(len, self._texts[:-1]), initial=0))
        return np.delete(trace.hidden, starts, axis=0)
