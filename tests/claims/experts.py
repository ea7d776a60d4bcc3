"""The verdict names the experts that are drawn as running, and its sums are the drawn ones."""

import re

import numpy as np
from numpy.testing import assert_allclose


def numbers(text):
    return [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?<!,)", text)]


def check(shown):
    experts, top = int(shown.values["experts"]), int(shown.values["top"])
    scores, weights = (np.array(shown.column("scores", name)) for name in ("value", "weight"))
    runs = np.array(shown.column("scores", "state")) == "runs"
    assert (len(scores), runs.sum()) == (experts, top)
    assert scores[runs].min() >= scores[~runs].max(initial=-np.inf)
    assert_allclose(weights, runs * np.exp(scores) / np.exp(scores[runs]).sum(), atol=2e-3)

    named = numbers(shown.text("choice"))
    if top < experts:
        assert sorted(named) == np.flatnonzero(runs).tolist()
    elif experts > 1:
        assert weights[named[-1]] == weights.max()
    assert ("plain FFN" in shown.text("choice")) == (experts == 1)

    weighted = np.array(shown.column("weighted", "image")[0])
    assert not weighted[~runs].any()
    assert_allclose(weighted.sum(axis=0), shown.column("output"), atol=5e-4 * top + 1e-9)
    assert sum(shown.column("load")) == top * len(shown.values["sentence"].split())

    (held,), (used,) = numbers(shown.text("held")), numbers(shown.text("used"))
    assert (held, used) == (552 * experts + 8 * experts, 552 * top + 8 * experts)
    assert numbers(shown.text("saving")) == ([round(100 * used / held)] if top < experts else [])

    walk = np.array(shown.column("walk"))
    linear = shown.values["activation"] == "none"
    assert ("gives the same outputs" in shown.text("fit")) == (linear and experts == 1)
    assert ("still no collapse" in shown.text("collapse")) == (linear and experts > 1)
    if "it collapses" in shown.text("collapse"):
        assert_allclose(walk, np.linspace(walk[0], walk[-1], len(walk)), atol=0.011)
