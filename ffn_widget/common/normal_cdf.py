"""Φ, which NumPy lacks. It keeps its accuracy in the lower tail, where ½(1 + erf) rounds to 0."""

import math

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating]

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


def normal_cdf(z: Values) -> Values:
    """Φ(z) = ½ + ½ erf(z / √2), the chance that a standard normal draw is below z."""
    z = np.asarray(z)
    x = z.ravel().astype(np.float64) * math.sqrt(0.5)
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
    return cdf.reshape(z.shape).astype(np.result_type(z, 1.0), copy=False)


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
