import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ffn_widget import FeedForward
from ffn_widget.common.errors import InputError
from ffn_widget.core.toy import ToyBlock
from ffn_widget.lesson.answers import Lesson
from ffn_widget.reading.numbers import parse_row
from ffn_widget.ui.spelling import as_text
from ffn_widget.views import Course
from ffn_widget.views.own import OwnNetwork
from tests.helpers import Shown

ROW = [1, -2, 0.5, 0, 3, 4, 5, 6]


def test_the_default_row_has_units_of_both_signs():
    pre = np.array(Shown("collapse").column("hidden", "pre"))
    assert min((pre > 0).sum(), (pre < 0).sum()) >= 8


@given(st.integers(0, 999_999), st.integers(1, 8), st.integers(0, 3))
def test_only_without_an_activation_do_the_layers_agree(seed, expansion, token):
    for activation in ("none", "gelu"):
        state = {"seed": seed, "expansion": expansion, "token": token, "activation": activation}
        two, one = (Shown("collapse", layers=n, **state) for n in (2, 1))
        same = np.allclose(two.column("output"), one.column("output"), rtol=0, atol=1e-9)
        assert same == (activation == "none") == ("Same output" in two.text("verdict"))
        assert two.column("output", "other") == one.column("output")
        assert one.column("hidden") == []


def test_the_verdict_gives_the_gap_and_both_counts():
    assert "72 parameters do the work of 552" in Shown("collapse", activation="none").text(
        "verdict"
    )
    shown = Shown("collapse", activation="relu")
    gap = np.abs(np.subtract(shown.column("output"), shown.column("output", "other"))).max()
    assert f"up to {gap:.2g}" in shown.text("verdict")


@pytest.mark.parametrize("token", range(4))
def test_at_most_is_a_true_bound(token):
    block = ToyBlock.seeded(0)
    x, ffn = block.ffn_input(["Every", "effort", "moves", "you"])[token], block.ffn(4, "none")
    gap = np.abs(ffn(x) - ffn.collapse()(x)).max()
    verdict = Shown("collapse", activation="none", token=token).text("verdict")
    assert gap <= float(re.search("at most (.*?),", verdict)[1].replace("−", "-")) < 2 * gap


def test_ones_own_row_is_not_credited_to_the_toy():
    assert "untrained toy" in Shown("collapse").text("input-key")
    assert "toy" not in Shown("collapse", row=ROW).text("input-key")


def test_no_main_control_changes_a_scale_or_leaves_it():
    def scales(shown):
        return [shown.column("reach", name)[0] for name in ("input", "hidden", "output")]

    first = [scales(Shown("collapse", token=token)) for token in range(4)]
    assert len({(input_, output) for input_, _, output in first}) == 1
    for state in product(("none", "relu", "gelu"), (1, 2), (1, 8), range(4)):
        names = ("activation", "layers", "expansion", "token")
        shown = Shown("collapse", **dict(zip(names, state, strict=True)))
        assert scales(shown) == first[state[-1]]
        assert np.abs(shown.column("output")).max() < 1.01 * scales(shown)[-1]


@pytest.mark.parametrize(
    ("activation", "words"), [("none", "keep them so"), ("relu", "fold"), ("gelu", "bend")]
)
def test_the_grid_is_straight_only_without_an_activation(activation, words):
    shown = Shown("collapse", activation=activation)
    assert (np.abs(np.diff(shown.column("grid", "xs"), 2)).max() < 0.003) == (activation == "none")
    assert words in shown.text("grid")


@pytest.mark.parametrize(
    "text",
    [
        "1, -2, 0.5, 0, 3, 4, 5, 6",
        " 1 −2 .5 0 +3 4. 5 6e0 ",
        "[1,-2,0.5,0,3,4,5,6,]",
        "tensor([[ 1.0000, -2.0000,  0.5000, 0., 3., 4., 5., 6.]], grad_fn=<AddBackward0>)",
        "x = np.array([1, -2, 0.5, 0, 3, 4, 5, 6], dtype=float32)",
        "\ufeff1\t-2\t0.5\t0\t3\t4\t5\t6\r\n",
        "Week 3\r\n\r\nMy row,\r\n1\r\n-2\r\n0.5\r\n\r\n0\r\n3\r\n4\r\n5\r\n6\r\n",
        "1;-2;0,5;0;3;4;5;6",
    ],
)
def test_a_row_is_read_as_people_write_it(text):
    assert_allclose(Shown("collapse", row=text).column("input"), ROW)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("1 2 3", "has 3"),
        ("1 (2) 3 4 5 6 7 8", "could be negative"),
        ("nan 1 2 3 4 5 6 7", "“nan” is not a number"),
        ("nan\n1\n2\n3\n4\n5\n6\n7\n8", "“nan” is not a number"),
        ("1e999 1 2 3 4 5 6 7", "too large"),
        ("1000.1 1 2 3 4 5 6 7", "too large"),
        ("1,000 1 2 3 4 5 6 7", "decimals or thousands"),
        ("1" * 1001, "1,000 characters"),
    ],
    ids=range(8),
)
def test_a_bad_row_is_explained(text, named):
    assert named in Shown("collapse", row=text).errors["row"]


@given(
    st.lists(st.floats(-1000, 1000), min_size=8, max_size=8),
    st.sampled_from([", ", " ", "\t", "\n", ";"]),
)
def test_any_row_survives_its_link(row, separator):
    assert parse_row(as_text(parse_row(separator.join(map(repr, row)), 8)), 8) == row


@given(st.text("0123456789 ,;.-−e[]()\n\tnax=", max_size=40) | st.text())
def test_any_text_gives_a_row_or_a_message(text):
    try:
        row = parse_row(text, 8)
    except InputError as error:
        assert len(str(error)) < 200
    else:
        assert len(row) == 8 and np.isfinite(row).all()


@pytest.mark.parametrize(
    ("b1", "b2", "two", "one"),
    [
        (None, None, 32_768, 4_096),
        (np.ones(256), None, 33_024, 4_160),
        (None, [1] * 64, 32_832, 4_160),
    ],
)
def test_a_bias_that_a_network_lacks_is_not_counted(b1, b2, two, one):
    ffn = FeedForward(np.ones((64, 256)), b1, np.ones((256, 64)), b2, "none")
    shown = Shown("collapse", Lesson(Course(network=OwnNetwork.of(ffn))))
    assert f"{one:,} parameters do the work of {two:,}." in shown.text("verdict")
