import dataclasses
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from ffn_widget import FeedForward, GatedFeedForward
from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.core.convolution import as_convolution
from tests.helpers import cases


@st.composite
def networks(draw, activations=tuple(ACTIVATIONS), gated=(False, True)):
    """A network, and some rows for it."""
    normal = np.random.default_rng(draw(st.integers(0, 10**6))).standard_normal
    d, width, tokens = (draw(st.integers(1, most)) for most in (5, 9, 4))
    activation = draw(st.sampled_from(activations))
    w1, w2, x = normal((d, width)), normal((width, d)), normal((tokens, d))
    if draw(st.sampled_from(gated)):
        return GatedFeedForward(w1, normal((d, width)), w2, activation), x
    return FeedForward(w1, normal(width), w2, normal(d), activation), x


def from_case(case, dtype=np.float64):
    names = ("w_gate", "w_up", "w2") if case["gated"] else ("w1", "b1", "w2", "b2")
    kind = GatedFeedForward if case["gated"] else FeedForward
    weights = (np.array(case[name], dtype) for name in names)
    return kind(*weights, activation=case["activation"]), np.array(case["x"], dtype)


@pytest.mark.parametrize("case", cases("activations"), ids=lambda case: case["activation"])
def test_activations_and_slopes_match_pytorch(case):
    activation, x = ACTIVATIONS[case["activation"]], np.array(case["x"], float)
    assert_allclose(activation.value(x), case["y"], rtol=0, atol=1e-12)
    assert_allclose(activation.slope(x), case["slope"], rtol=0, atol=1e-12)


@pytest.mark.parametrize("case", cases("networks"))
def test_networks_and_gradients_match_pytorch(case):
    ffn, x = from_case(case)
    assert_allclose(ffn.trace(x).hidden, case["hidden"], rtol=0, atol=1e-10)
    assert_allclose(ffn(x), case["output"], rtol=0, atol=1e-10)
    gradients = ffn.gradients(x, ffn(x))
    assert gradients.keys() == case["grad"].keys()
    for name, expected in case["grad"].items():
        assert_allclose(gradients[name], expected, rtol=0, atol=1e-10)


@pytest.mark.parametrize("case", cases("networks"))
def test_float32_stays_float32(case):
    ffn, x = from_case(case, np.float32)
    results = [*vars(ffn.trace(x)).values(), *ffn.gradients(x, ffn(x)).values()]
    assert {each.dtype for each in results} == {np.dtype(np.float32)}


@given(networks(["none"], gated=[False]))
def test_without_an_activation_two_layers_are_one(drawn):
    ffn, x = drawn
    assert_allclose(ffn(x), ffn.collapse()(x), atol=1e-9)


@given(networks(["none"], gated=[True]))
def test_without_an_activation_a_gated_network_is_quadratic(drawn):
    ffn, x = drawn
    assert_allclose(ffn(3 * x), 9 * ffn(x), atol=1e-9)


@given(networks())
def test_each_token_gets_what_it_would_get_alone(drawn):
    ffn, x = drawn
    assert_allclose(ffn(x), [ffn(row) for row in x], atol=1e-12)


@given(networks(gated=[False]))
def test_the_network_is_a_one_by_one_convolution(drawn):
    ffn, x = drawn
    assert_allclose(as_convolution(ffn, x), ffn(x), atol=1e-12)


@given(networks(), st.booleans())
def test_gradients_match_finite_differences(drawn, one_row):
    ffn, x = drawn
    x = x[0] if one_row else x
    normal = np.random.default_rng(0).standard_normal
    upstream = normal(x.shape)
    for name, gradient in ffn.gradients(x, upstream).items():
        step = 1e-6 * normal(gradient.shape)
        ends = [
            ffn(x + s)
            if name == "x"
            else dataclasses.replace(ffn, **{name: getattr(ffn, name) + s})(x)
            for s in (step, -step)
        ]
        assert_allclose(
            ((ends[0] - ends[1]) * upstream).sum() / 2, (gradient * step).sum(), atol=1e-11
        )


def test_a_wrong_shape_or_activation_is_named():
    w1, b1, w2, b2 = np.ones((2, 3)), np.ones(3), np.ones((3, 2)), np.ones(2)
    with pytest.raises(ValueError, match=r"banana.*gelu_tanh"):
        FeedForward(w1, b1, w2, b2, activation="banana")
    with pytest.raises(ValueError, match="b1"):
        FeedForward(w1, b2, w2, b2)
    with pytest.raises(ValueError, match="w_up"):
        GatedFeedForward(w1, w2, w2)
    with pytest.raises(ValueError, match=r"\(5,\)"):
        FeedForward(w1, b1, w2, b2)(np.ones(5))
    with pytest.raises(ValueError, match="upstream"):
        FeedForward(w1, b1, w2, b2).gradients(np.ones(2), np.ones(3))


def test_lists_and_whole_numbers_will_do():
    assert_array_equal(FeedForward([[1, -1]], [0, 0], [[2], [3]], [1], "relu")([4]), [9])


def test_importing_the_package_loads_no_user_interface():
    code = "import sys, ffn_widget; print({'panel', 'bokeh', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
