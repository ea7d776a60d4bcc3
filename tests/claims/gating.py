"""The verdict against the gates and the curve that are drawn."""

import numpy as np
import pytest

from tests.helpers import numbers


def check(shown):
    verdict, gates = shown.text("verdict"), np.abs(shown.column("gate"))
    if shown.values["gate"] == "none":
        curve = dict(zip(shown.column("scaled", "t"), shown.column("scaled"), strict=True))
        assert numbers(verdict) == pytest.approx([curve[2] / curve[1]], rel=0.01)
    else:
        shut, width, within, _ = numbers(verdict)
        assert (gates < within).sum() <= shut <= (gates <= within).sum() and width == len(gates)
