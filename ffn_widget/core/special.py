"""Φ and σ, which NumPy lacks.

Both keep their relative accuracy in the lower tail, where ½(1 + erf) would round to 0.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating]


def sigmoid(z: Values) -> Values:
    with np.errstate(over="ignore"):  # 1 / ∞ is the right answer
        share: Values = 1 / (1 + np.exp(-z))
    return share


def normal_cdf(z: Values) -> Values:
    """Φ(z), the chance that a standard normal draw is below z."""
    z = np.asarray(z)
    return (_interpolated if z.dtype == np.float32 else _from_erf)(z.ravel()).reshape(z.shape)


# Moshier's rational approximations, from the Cephes library: a numerator and a denominator, the
# highest power first. Training at a high rate magnifies the last bit of Φ until it shows, so
# another formula, however exact, would change the numbers that a saved link leads to.
# fmt: off
_ERF_BELOW_1 = (  # erf(x) / x, in x²
    (9.604973739870516, 90.02601972038427, 2232.005345946843, 7003.325141128051,
     55592.30130103949),
    (1.0, 33.56171416475031, 521.3579497801527, 4594.323829709801, 22629.000061389095,
     49267.39426086359),
)
_ERFC_BELOW_8 = (  # erfc(x) / exp(−x²), in x
    (2.461969814735305e-10, 0.5641895648310689, 7.463210564422699, 48.63719709856814,
     196.5208329560771, 526.4451949954773, 934.5285271719576, 1027.5518868951572,
     557.5353353693994),
    (1.0, 13.228195115474499, 86.70721408859897, 354.9377788878199, 975.7085017432055,
     1823.9091668790973, 2246.3376081871097, 1656.6630919416134, 557.5353408177277),
)
_ERFC_FROM_8 = (
    (0.5641895835477551, 1.275366707599781, 5.019050422511805, 6.160210979930536,
     7.4097426995044895, 2.9788666537210022),
    (1.0, 2.2605286322011726, 9.396035249380015, 12.048953980809666, 17.08144507475659,
     9.608968090632859, 3.369076451000815),
)
# fmt: on
_LARGEST = math.sqrt(math.log(np.finfo(np.float64).max))  # Past it, exp(−x²) counts as 0.


def _from_erf(z: Values) -> Values:
    """Φ(z) = ½ + ½ erf(z / √2). Each formula is given only the entries that it is for."""
    x = z * math.sqrt(0.5)
    size = np.abs(x)
    cdf: Values = np.heaviside(x, 0.5)  # Far enough out, Φ is a step.
    if (at := (size < 1).nonzero()[0]).size:
        near = x[at]
        cdf[at] = 0.5 + 0.5 * _times_ratio(near, near * near, *_ERF_BELOW_1)
    for low, high, formula in (1, 8, _ERFC_BELOW_8), (8, _LARGEST, _ERFC_FROM_8):
        if (at := ((size >= low) & (size < high)).nonzero()[0]).size:
            far = size[at]
            tail = 0.5 * _times_ratio(np.exp(-far * far), far, *formula)
            cdf[at] = np.abs(cdf[at] - tail)  # the tail below 0, and 1 − the tail above
    return cdf


def _times_ratio(
    factor: Values, x: Values, above: tuple[float, ...], below: tuple[float, ...]
) -> Values:
    return factor * _polynomial(x, above) / _polynomial(x, below)


def _polynomial(x: Values, coefficients: tuple[float, ...]) -> Values:
    """Horner's rule, in place: `np.polyval` makes two new arrays for each power."""
    first, *middle, last = coefficients
    value = first * x
    for coefficient in middle:
        value += coefficient
        value *= x
    value += last
    return value


_LOW, _HIGH = -15, 6  # Beyond these, Φ is 0 and 1 in float32.
_STEPS = 4096  # in a unit of z: so many that a straight line between two is right to rounding


@cache
def _table() -> tuple[Values, Values]:
    """Φ at each step, and its rise to the next."""
    cdf = _from_erf(np.arange(_LOW * _STEPS, _HIGH * _STEPS + 2) / _STEPS)
    return cdf.astype(np.float32), np.diff(cdf).astype(np.float32)


def _interpolated(z: Values) -> Values:
    """For a real model's float32 rows, a table is several times as quick as the formulas."""
    cdf, rise = _table()
    place = np.clip(z, _LOW, _HIGH) * _STEPS
    step = np.floor(place)
    with np.errstate(invalid="ignore"):  # A nan may take any entry, and stays a nan.
        entry = (step - _LOW * _STEPS).astype(np.intp)
    value: Values = cdf.take(entry, mode="clip") + (place - step) * rise.take(entry, mode="clip")
    return value
