"""The verdict names the experts that are drawn as running, and its sums are the drawn ones."""

import re

import numpy as np
from numpy.testing import assert_allclose

from tests.claims.sentences import number, numbers, sentences, table


def running(shown):
    """Which experts the picture draws as lit."""
    return np.array(re.findall(r'<li class="(\w+)"', shown.pieces["html experts"])) == "runs"


def load(shown):
    return [number(cell) for cell in table(shown, "routes")[-1]]


def check(shown):
    experts, top = int(shown.values["experts"]), int(shown.values["top"])
    scores, weights = (np.array(shown.column("scores", name)) for name in ("value", "weight"))
    runs = running(shown)
    assert (len(scores), runs.sum()) == (experts, top)
    assert scores[runs].min() >= scores[~runs].max(initial=-np.inf)
    assert_allclose(weights, runs * np.exp(scores) / np.exp(scores[runs]).sum(), atol=2e-3)

    ((choice, named),) = sentences(shown, "choice").items()
    assert choice == ("plain" if experts == 1 else "some-run" if top < experts else "all-run")
    if top < experts:
        assert sorted(numbers(" ".join(named.values()))) == np.flatnonzero(runs).tolist()
    elif experts > 1:
        assert weights[int(named["first"])] == weights.max()

    *terms, total = ([number(cell) for cell in row] for row in table(shown, "terms"))
    assert [term[0] for term in terms] == weights[runs].tolist()
    assert_allclose(sum(term[0] * np.array(term[1:]) for term in terms), total, atol=2e-3)
    assert_allclose(total, shown.column("output"), atol=5.01e-4)

    weighted = np.array(shown.column("weighted"))
    assert not weighted[~runs].any()
    x, router = shown.column("input"), np.array(shown.column("router_wires", "weights"))
    assert_allclose(router[:experts, :, 0] @ x, scores, atol=0.05)
    assert_allclose(weighted.sum(axis=0), shown.column("output"), atol=5e-4 * top + 1e-9)
    assert sum(load(shown)) == top * len(shown.values["sentence"].split())

    (held,), (used,) = numbers(shown.text("held")), numbers(shown.text("used"))
    assert (held, used) == (552 * experts + 8 * experts, 552 * top + 8 * experts)
    saving = sentences(shown, "saving").get("saving")
    assert saving == ({"share": f"{used / held:.0%}"} if top < experts else None)

    walk = np.array(shown.column("walk"))
    linear = shown.values["activation"] == "none"
    assert shown.says("fit") == {"matches" if linear and experts == 1 else "misses"}
    why = "collapses" if experts == 1 else "choice-jumps" if top < experts else "weights-bend"
    assert shown.says("collapse") == ({why} if linear else set())
    if linear and experts == 1:
        assert_allclose(walk, np.linspace(walk[0], walk[-1], len(walk)), atol=0.011)
