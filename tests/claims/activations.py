"""The verdict against the gradients that are drawn."""

import numpy as np
import pytest

from tests.claims.sentences import number, sentences


def check(shown):
    said = sentences(shown)
    relu, other, pre = (np.array(shown.column("units", n)) for n in ("relu", "other", "pre"))
    cut_off = relu == 0
    assert (pre[cut_off] <= 0).all() and (pre[~cut_off] >= 0).all()
    assert said.keys() == ({"cut-off", "passed"} if cut_off.any() else {"none-cut-off"})
    if cut_off.any():
        counts = [number(said["cut-off"][name]) for name in ("cut_off", "width")]
        assert counts == [cut_off.sum(), len(relu)]
        passed, drawn = said["passed"], np.abs(other[cut_off])
        sizes = [number(passed.get(name) or passed["size"]) for name in ("least", "most")]
        assert sizes == pytest.approx([drawn.min(), drawn.max()], rel=0.06, abs=0)

    # A slope is listed as 0 only where the gradient is.
    chosen = relu if shown.values["activation"] == "relu" else other
    assert (np.array(shown.column("units", "slope")) == 0).tolist() == (chosen == 0).tolist()
