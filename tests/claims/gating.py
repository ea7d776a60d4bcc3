"""The verdict against the gates and the curve that are drawn."""

import numpy as np
import pytest

from tests.claims.sentences import number, sentences


def check(shown):
    said, gates = sentences(shown), np.abs(shown.column("gate"))
    if shown.values["gate"] == "none":
        curve = dict(zip(shown.column("scaled", "t"), shown.column("scaled"), strict=True))
        assert number(said["no-collapse"]["growth"]) == pytest.approx(curve[2] / curve[1], rel=0.01)
    else:
        shut, width, within = (number(said["shut"][n]) for n in ("shut", "width", "within"))
        assert (gates < within).sum() <= shut <= (gates <= within).sum() and width == len(gates)
