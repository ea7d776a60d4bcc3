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
    for name, matrix in {"w1": w1, "w2": w2.T, "merged": merged}.items():
        assert_allclose(shown.column(f"{name}_wires", "weights")[0], matrix, atol=1e-4)
    if len(hidden):
        assert_allclose(shown.column("hidden", "pre"), x @ w1 + b1, atol=slack)

    other = shown.column("output", "other")
    pairs = np.transpose([y, other] if len(hidden) else [other, y])
    printed = np.reshape(numbers(shown.text("outputs")), (-1, 2))
    assert_allclose(printed, pairs, atol=0.00501, rtol=0.05 * (np.abs(pairs).max() >= 100))
    assert shown.text("outputs").count("=") == (np.abs(y - other) < 1e-9).sum()

    bent = max(np.abs(np.diff(shown.column("grid", c), 2)).max() for c in ("xs", "ys")) > 0.003
    if len(hidden):
        assert ("bent" in shown.says("grid")) == bent
