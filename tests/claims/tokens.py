"""The verdict against the bars, and the stream's sum against its terms."""

import re

import numpy as np
from numpy.testing import assert_allclose

from tests.helpers import numbers


def check(shown):
    verdict, token = shown.text("verdict"), int(shown.values["token"])
    for name, words in {"attention": "attention moves", "ffn": "The FFN moves"}.items():
        said = re.search(rf"{words} (\w+) other", verdict)[1].replace("no", "0")
        assert int(said) == len(set(shown.column(name, "index")) - {token})
    assert ("only the token’s own" in verdict) == (shown.column("ffn", "index") == [token])
    if "later one" in verdict:
        assert min(shown.column("attention", "index")) >= token

    x, change, total = (numbers(shown.text(f"added-{n}")) for n in ("stream", "change", "sum"))
    assert_allclose(np.add(x, change), total, atol=1e-9)
    assert change == shown.column("y_rows", "image")[0][token]
