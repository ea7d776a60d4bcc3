import numpy as np
import pytest

from ffn_widget import FeedForward, GatedFeedForward

UP, DOWN = np.ones((4, 2)), np.ones((2, 4))


def test_layers_go_by_their_numbers_not_by_their_spelling():
    ffn = FeedForward.from_state_dict({"net.10.weight": 2 * DOWN, "net.9.weight": UP}, "none")
    assert ffn.w1.shape == (2, 4) and ffn([1, 0]).tolist() == [8, 8]


@pytest.mark.parametrize(
    ("kind", "state", "named"),
    [
        (FeedForward, [UP], "state_dict"),
        (FeedForward, {"w1": UP}, "neither"),
        (FeedForward, {"a.weight": UP, "b.weight": DOWN}, "which layer comes first"),
        (FeedForward, {"0.weight": UP, "1.weight": UP}, r"0.weight \(4, 2\)"),
        (FeedForward, {"0.weight": UP, "1.bias": UP}, "a matrix"),
        (FeedForward, {f"{n}.weight": UP for n in range(3)}, "GatedFeedForward"),
        (FeedForward, {f"{n}.weight": UP for n in range(9)}, "one FFN alone"),
        (GatedFeedForward, {f"w{n}.weight": UP for n in range(3)}, "which layer is the gate"),
        (
            GatedFeedForward,
            {"gate.weight": UP, "up.weight": UP, "down.weight": DOWN, "up.bias": np.ones(4)},
            "no biases",
        ),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_named(kind, state, named):
    with pytest.raises(ValueError, match=named):
        kind.from_state_dict(state)


def test_weights_stored_the_other_way_are_named():
    with pytest.raises(ValueError, match="transposed"):
        FeedForward(UP, np.ones(4), DOWN, np.ones(2))


def test_none_is_no_bias():
    ffn = FeedForward(UP.T.astype("f4"), None, DOWN.T.astype("f4"), None, "none")
    assert ffn(np.float32([1, 2])).tolist() == [12, 12] and ffn.b1.dtype == "float32"
