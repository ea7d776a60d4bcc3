"""The activations, tokens and gating views."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget.views.activations.frame import facts
from tests.helpers import Shown


def test_gelus_minimum_and_error_are_the_published_ones():
    known = facts()
    assert_allclose([known["lowest_at"], known["lowest"]], [-0.7518, -0.16997], atol=5e-5)
    assert_allclose([known["worst_at"], known["worst"]], [2.70, 4.73e-4], rtol=2e-3)
    assert known["slope_at_minus_5"] == pytest.approx(-7e-6, rel=0.05)


def test_a_lower_bias_cuts_relus_gradients_off_and_fades_gelus():
    usual, shifted = Shown("activations"), Shown("activations", shift=-4)
    assert not any(shifted.column("units", "relu"))
    assert all(shifted.column("units", "other"))
    sizes = [np.median(np.abs(shown.column("units", "other"))) for shown in (usual, shifted)]
    assert sizes[1] < sizes[0] / 100


@pytest.mark.parametrize("token", range(6))
def test_a_nudge_moves_one_ffn_row_and_the_later_attention_rows(token):
    shown = Shown("tokens", sentence="one two three four five six", token=token)
    assert shown.column("ffn", "index") == [token]
    assert shown.column("attention", "index") == list(range(token, 6))


def test_the_convolution_shows_the_same_numbers():
    shown = Shown("tokens", expansion=3)
    assert shown.column("convolved_rows", "image") == shown.column("y_rows", "image")
    assert np.shape(shown.column("hidden_rows", "image")) == (1, 4, 24)


def test_the_gate_acts_before_the_product():
    text = Shown("gating", gate_in=1, up_in=2).text("unit")
    assert text.index("1.4621") < text.index("1.7616")


def test_the_hidden_row_is_gate_times_up():
    shown = Shown("gating", gate="GeGLU")
    product = np.multiply(shown.column("gate"), shown.column("up"))
    assert_allclose(shown.column("product"), product, atol=0.005)


def test_the_calculator_gives_llamas_width_and_weights():
    text = Shown("gating", own_d="4,096", multiple=256).text("width")
    assert "11,008" in text and "135,266,304" in text and "134,217,728" in text
    assert "1,000,000" in Shown("gating", own_d=1_000_001).errors["own_d"]


def test_gelus_tiny_slopes_are_not_listed_as_0():
    slopes = np.abs(Shown("activations", shift=-4).column("units", "slope"))
    assert 0 < slopes.min() < 1e-5


def test_a_relu_gate_gets_an_example_in_which_the_order_matters():
    shown = Shown("gating", gate="relu")
    assert shown.says("unit") == {"same-here", "order-matters"}
    text = shown.text("unit")
    assert "ReLU(1) × −2 = 1 × −2 = −2" in text and "would give 0" in text and "≈" not in text


def test_in_a_long_sentence_the_nudged_word_is_among_the_few_that_are_named():
    shown = Shown("tokens", sentence=" ".join(f"w{n}" for n in range(40)), token=22)
    assert shown.text("named-words").split() == [f"w{n}" for n in range(2, 40, 4)]
    assert all(shown.column("ffn", "label")) and len(shown.column("attention")) == 18


@pytest.mark.parametrize("token", [0, 22, 39])
def test_in_a_long_sentence_the_bars_still_fill_their_plots(token):
    shown = Shown("tokens", sentence=" ".join(f"w{n}" for n in range(40)), token=token)
    for name in ("attention", "ffn"):
        assert 0.5 < max(shown.column(name)) / shown.pieces[f"props {name}_plot_x"]["end"] < 1
