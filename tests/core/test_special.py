"""The browser's Φ and σ, against SciPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, ndtr

from ffn_widget.core.special import numpy_normal_cdf, numpy_sigmoid

pytestmark = pytest.mark.parametrize(
    ("ours", "theirs"), [(numpy_normal_cdf, ndtr), (numpy_sigmoid, expit)], ids=["cdf", "sigmoid"]
)


@pytest.mark.parametrize(("reach", "tolerance"), [(3, 5e-15), (37, 2e-12)])
def test_the_relative_error_is_rounding_even_in_the_tails(ours, theirs, reach, tolerance):
    z = np.random.default_rng(0).uniform(-reach, reach, (100, 200))
    assert_allclose(ours(z), theirs(z), rtol=tolerance, atol=0)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_extremes_and_the_type_carry_over(ours, theirs, dtype):
    z = np.array([-np.inf, -1e30, -800, -5, 0, 9, 800, np.inf, np.nan], dtype)
    assert ours(z).dtype == dtype
    assert_allclose(ours(z), theirs(z), rtol=1e-6, atol=0)
