"""The verdict against the bars, and each number against those that it is made from."""

import numpy as np
from numpy.testing import assert_allclose

from tests.helpers import numbers


def check(shown):
    verdict, hidden = shown.text("verdict"), np.array(shown.column("hidden"))
    x, y = np.array(shown.column("input")), np.array(shown.column("output"))
    gap = np.abs(y - shown.column("output", "other")).max()
    assert shown.says("verdict") == {"same" if gap < 1e-9 else "different"}
    if gap >= 1e-9:
        assert numbers(shown.pieces["html verdict"].split("data-gap>")[1].split("<")[0]) == [
            float(f"{gap:.2g}")
        ]

    w1, w2, merged = (np.array(shown.column(name, "image")[0]) for name in ("w1", "w2", "merged"))
    b1, b2, b = shown.column("b1"), shown.column("b2"), shown.column("b2", "merged")
    sizes = {w1.size + len(b1) + w2.size + len(b2), merged.size + len(b)}
    assert sizes <= set(numbers(verdict))
    slack = 1e-4 * (1 + np.abs(x).sum() + np.abs(hidden).sum())
    assert_allclose(y, hidden @ w2.T + b2 if len(hidden) else x @ merged + b, atol=slack)
    for text, pre in zip(shown.column("hidden", "sum"), shown.column("hidden", "pre"), strict=True):
        assert abs(sum(np.prod(numbers(term)) for term in text.split(" + ")) - pre) <= 1e-3

    bent = max(np.abs(np.diff(shown.column("grid", c), 2)).max() for c in ("xs", "ys")) > 0.003
    if len(hidden):
        assert ("bent" in shown.says("grid")) == bent
