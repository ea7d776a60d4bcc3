"""The verdict against the bars, and the stream's sum against its terms."""

import numpy as np
from numpy.testing import assert_allclose

from tests.claims.sentences import number, numbers, sentences


def check(shown):
    said, token = sentences(shown), int(shown.values["token"])
    others = set(shown.column("attention", "index")) - {token}
    assert said.keys() == {
        "attention-later" if others else "attention-last",
        "ffn-own" if shown.column("ffn", "index") else "ffn-none",
    }
    assert shown.column("ffn", "index") in ([], [token])
    assert all(shown.column("attention")) and all(shown.column("ffn"))
    if others:
        assert number(said["attention-later"]["by_attention"]) == len(others)
        assert min(others) > token
    else:
        assert token == len(shown.values["sentence"].split()) - 1

    x, change, total = (numbers(shown.text(f"added-{n}")) for n in ("stream", "change", "sum"))
    assert_allclose(np.add(x, change), total, atol=1e-9)
    assert change == shown.column("y_rows", "image")[0][token]
