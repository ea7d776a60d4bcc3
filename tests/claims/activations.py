"""The verdict against the gradients that are drawn."""

import numpy as np
import pytest

from tests.helpers import numbers


def check(shown):
    verdict = shown.text("verdict")
    relu, other, pre = (np.array(shown.column("units", n)) for n in ("relu", "other", "pre"))
    cut_off = relu == 0
    assert (pre[cut_off] <= 0).all() and (pre[~cut_off] >= 0).all()
    assert ("No unit is below zero" in verdict) == (not cut_off.any())
    if cut_off.any():
        count, width, _, *sizes = numbers(verdict)
        assert (count, width) == (cut_off.sum(), len(relu))
        drawn = np.abs(other[cut_off])
        assert [sizes[0], sizes[-1]] == pytest.approx([drawn.min(), drawn.max()], rel=0.06, abs=0)
