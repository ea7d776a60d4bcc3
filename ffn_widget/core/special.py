"""Φ and σ. SciPy has them, but there is no SciPy in a browser, where NumPy stands in for it.

Both keep their relative accuracy in the lower tail, where ½(1 + erf) would round to 0.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating]

_LOW, _HIGH = -39, 9  # Beyond these, Φ is 0 and 1 in float64.
_STEP = 2.0**-10


@cache
def _cdf_on_grid() -> Values:
    grid = np.arange(_LOW, _HIGH + _STEP, _STEP)
    return np.array([0.5 * math.erfc(-z / math.sqrt(2)) for z in grid.tolist()])


def numpy_normal_cdf(z: Values) -> Values:
    """Φ at the nearest point of a fine grid, plus the area under the density from there to z."""
    inside = np.clip(z, _LOW, _HIGH, dtype=np.float64)
    steps = np.rint(np.fmax(inside, _LOW) / _STEP)  # fmax gives a nan some place on the grid
    half = (inside - steps * _STEP) / 2
    # Gauss's two-point rule, which over so short a way is right to rounding.
    left, right = (inside - half * (1 + side / math.sqrt(3)) for side in (1, -1))
    area = half * (np.exp(-0.5 * left * left) + np.exp(-0.5 * right * right))
    nearest = _cdf_on_grid()[(steps - _LOW / _STEP).astype(np.intp)]
    return np.asarray(nearest + area / math.sqrt(2 * math.pi), dtype=np.result_type(z, np.float32))


def numpy_sigmoid(z: Values) -> Values:
    with np.errstate(over="ignore"):  # 1 / ∞ is the right answer
        share: Values = 1 / (1 + np.exp(-z))
    return share


normal_cdf: Callable[[Values], Values]  # Φ
sigmoid: Callable[[Values], Values]  # σ
try:
    from scipy.special import expit, ndtr

    def _sigmoid(z: Values) -> Values:
        """On a real model's float32 rows, NumPy's vector instructions are much quicker."""
        return numpy_sigmoid(z) if np.result_type(z) == np.float32 else expit(z)

    normal_cdf, sigmoid = ndtr, _sigmoid
except ImportError:
    normal_cdf, sigmoid = numpy_normal_cdf, numpy_sigmoid
