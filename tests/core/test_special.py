"""Φ and σ, against the standard library's error function and exponential."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget.core.activations import normal_cdf, sigmoid

CDF = np.vectorize(lambda z: 0.5 * math.erfc(-z / math.sqrt(2)), otypes=[float])
SIGMOID = np.vectorize(lambda z: math.exp(min(z, 0)) / (1 + math.exp(-abs(z))), otypes=[float])
both = pytest.mark.parametrize(
    ("ours", "theirs"), [(normal_cdf, CDF), (sigmoid, SIGMOID)], ids=["cdf", "sigmoid"]
)


@both
@pytest.mark.parametrize(
    ("dtype", "reach", "tolerance"),
    [("f8", 3, 5e-15), ("f8", 37, 2e-12), ("f4", 6, 5e-7), ("f4", 12, 2e-6)],
)
def test_the_relative_error_is_rounding_even_in_the_tails(ours, theirs, dtype, reach, tolerance):
    z = np.random.default_rng(0).uniform(-reach, reach, (100, 200)).astype(dtype).T
    assert_allclose(ours(z), theirs(z), rtol=tolerance, atol=0)


@both
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_extremes_and_the_type_carry_over(ours, theirs, dtype):
    z = np.array([-np.inf, -1e30, -800, -5, 0, 9, 800, np.inf, np.nan], dtype)
    assert ours(z).dtype == dtype
    assert_allclose(ours(z), [0, 0, 0, theirs(-5), 0.5, theirs(9), 1, 1, np.nan], rtol=1e-6, atol=0)


def test_the_last_bit_is_the_one_that_saved_training_links_were_made_with():
    """SciPy's values, near 0, where no exponential is taken and so every processor agrees."""
    z = np.array([-1.4, -1.1, -0.9, -0.3, 0.7, 1.3])
    assert normal_cdf(z).tolist() == [
        0.08075665923377107,
        0.13566606094638267,
        0.18406012534675947,
        0.3820885778110474,
        0.758036347776927,
        0.9031995154143897,
    ]
