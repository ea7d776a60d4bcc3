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
        (FeedForward, {"w13.weight": np.ones((8, 2)), "w2.weight": DOWN}, "“w13” holds a gate"),
        (FeedForward, {"fc1.weight": np.ones((8, 2)), "fc2.weight": DOWN}, "gate_up_proj"),
        (FeedForward, {"0.weight": UP, "1.weight": np.ones(4), "2.weight": DOWN}, "norm"),
        (GatedFeedForward, {"w13.weight": UP, "w2.weight": DOWN}, r"w13.weight \(4, 2\)"),
        (
            GatedFeedForward,
            {"gate.weight": UP, "up.weight": UP, "down.weight": DOWN, "up.bias": np.ones(4)},
            "no biases",
        ),
    ],
    ids=range(13),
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


W1, W3, W2 = (
    np.random.default_rng(n).normal(size=s) for n, s in enumerate([(2, 5), (2, 5), (5, 2)])
)
B1, SQUARE = np.arange(5.0), np.array([[1.0, 2], [3, 4]])


@pytest.mark.parametrize(
    "state",
    [
        {"params": {"Dense_1": {"kernel": W2}, "Dense_0": {"kernel": W1, "bias": B1}}},
        {("Dense_0", "kernel"): W1, ("Dense_0", "bias"): B1, ("Dense_1", "kernel"): W2},
        {"dense_1/kernel:0": W2, "dense/kernel:0": W1, "dense/bias:0": B1},
        {"net/dense_10/kernel": W2, "net/dense_9/kernel": W1, "net/dense_9/bias": B1},
    ],
    ids=["Flax", "Flax, flattened", "Keras 2", "Keras 3"],
)
def test_kernels_are_stored_as_they_are_used(state):
    ffn = FeedForward.from_state_dict(state)
    assert [w.tolist() for w in (ffn.w1, ffn.b1, ffn.w2)] == [w.tolist() for w in (W1, B1, W2)]


def test_a_square_kernel_is_not_transposed():
    ffn = FeedForward.from_state_dict({"dense/kernel": SQUARE, "dense_1/kernel": SQUARE})
    assert ffn.w1.tolist() == SQUARE.tolist()


@pytest.mark.parametrize(
    "matrices",
    [
        {"w1": W1, "w2": W2, "w3": W3},
        {"w1": W1, "w2": W3, "w3": W2},
        {"fc1": W1, "fc2": W3, "fc3": W2},
        {"w13": np.hstack([W1, W3]), "w2": W2},
        {"w12": np.hstack([W1, W3]), "w3": W2},
    ],
    ids=" ".join,
)
def test_the_gate_is_found_under_each_makers_names(matrices):
    ffn = GatedFeedForward.from_state_dict({f"ffn.{n}.weight": w.T for n, w in matrices.items()})
    assert [w.tolist() for w in (ffn.w_gate, ffn.w_up, ffn.w2)] == [
        w.tolist() for w in (W1, W3, W2)
    ]
