"""A learner's own network, in the views that show one."""

import re
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose
from safetensors.numpy import save_file

from ffn_widget import FeedForward, GatedFeedForward, widget
from ffn_widget.cli.network_file import read_network
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import Course
from ffn_widget.views.own import OwnNetwork
from tests.helpers import Shown, command
from tests.test_frames import misnamed, plots, points_outside


def network(d, width, outputs, scale=1.0, gated=False):
    chance = np.random.default_rng(d)
    w1, up, w2 = (
        scale * chance.standard_normal(shape, np.float32)
        for shape in [(d, width), (d, width), (width, outputs)]
    )
    return GatedFeedForward(w1, up, w2) if gated else FeedForward(w1, up[0], w2, w2[0], "relu")


def show(view, ffn, rows=None, **settings):
    return Shown(view, Lesson(Course(network=OwnNetwork.of(ffn, rows))), **settings)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
@pytest.mark.parametrize("sizes", [(1, 8, 1), (2, 16, 1), (2, 4, 2), (96, 384, 96)], ids=str)
def test_float32_weights_of_any_size_collapse_only_without_an_activation(sizes, scale):
    ffn = network(*sizes, scale)
    assert "Different outputs" in show("collapse", ffn).text("verdict")
    assert "Same output" in show("collapse", ffn, activation="none").text("verdict")


@pytest.mark.parametrize("view", ["collapse", "activations", "gating"])
def test_the_toy_is_gone_and_a_large_network_is_drawn_in_part(view):
    ffn = network(96, 384, 96, 0.1, gated=view == "gating")
    shown = show(view, ffn)
    words = shown.reply["shell"]["html"] + "".join(
        p for s, p in shown.pieces.items() if s[0] == "h"
    )
    assert not re.search("toy|[Ss]entence|[Ee]xpansion", words)
    assert "seeded random" in words and "the first" in words
    assert "seeded" not in show(view, ffn, np.ones(96)).reply["shell"]["html"]
    assert misnamed(view, shown) == set()
    assert not any(points_outside(plot, shown) for plot in plots(view))


def test_an_activation_that_reaches_no_output_is_not_said_to_change_nothing():
    ffn = FeedForward([[1, -1]], None, [[0], [0]], [1], "relu")
    assert "does not reach the output" in show("collapse", ffn).text("verdict")


@pytest.mark.parametrize(
    ("view", "given", "named"),
    [
        ("collapse", {"ffn": network(2, 4, 2, gated=True)}, "be a FeedForward"),
        ("gating", {"ffn": network(2, 4, 2)}, "be a GatedFeedForward"),
        ("tokens", {"ffn": network(2, 4, 2)}, "no setting “ffn”"),
        ("collapse", {"rows": np.ones(8)}, "needs ffn="),
        ("collapse", {"ffn": network(2, 4, 2), "rows": np.ones((2, 5))}, "transposed"),
        ("collapse", {"ffn": network(2, 4, 2), "rows": np.ones((1025, 2))}, "1,024"),
        ("collapse", {"ffn": network(2, 4, 2, np.nan)}, "diverged"),
        ("collapse", {"ffn": network(30_000, 8, 30_000)}, "30,000 × 30,000 weights"),
        (
            "collapse",
            {
                "ffn": FeedForward(
                    np.broadcast_to(0.0, (5000, 5000)),
                    None,
                    np.broadcast_to(0.0, (5000, 5000)),
                    None,
                )
            },
            "50,000,000",
        ),
    ],
    ids=range(9),
)
def test_what_cannot_be_shown_is_named(view, given, named):
    with pytest.raises(ValueError, match=named):
        widget(view, **given)


def test_a_file_gives_its_weights_rows_and_activation(tmp_path):
    ffn, file = network(3, 3, 3), tmp_path / "ffn.safetensors"
    state = {
        "c_fc.weight": ffn.w1,
        "c_fc.bias": ffn.b1,
        "c_proj.weight": ffn.w2,
        "c_proj.bias": ffn.b2,
    }
    save_file(state | {"rows": np.eye(3)}, file, {"activation": " ReLU", "layout": "in_out"})
    own = read_network(file)
    assert_allclose(own.ffn(own.rows), ffn(np.eye(3)))
    save_file(state, file)
    with pytest.raises(ValueError, match=r"layout=.*metadata"):
        read_network(file)
    save_file({name: w.astype(ml_dtypes.float8_e4m3fn) for name, w in state.items()}, file)
    with pytest.raises(ValueError, match="quantised, as F8_E4M3"):
        read_network(file)
    file.write_bytes(file.read_bytes()[:-9])
    assert "not a whole safetensors file" in command("serve", "--ffn", file).stderr


@pytest.mark.parametrize("view", ["collapse", "activations", "gating"])
def test_a_wide_network_takes_memory_in_step_with_its_weights(view):
    show(view, network(2, 4, 2, gated=view == "gating"))  # What is made only once is not counted.
    ffn = network(2, 8000, 2, gated=view == "gating")
    tracemalloc.start()
    try:
        show(view, ffn)
        assert tracemalloc.get_traced_memory()[1] < 40e6  # not the whole grid at once
    finally:
        tracemalloc.stop()
