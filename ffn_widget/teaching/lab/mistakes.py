"""What each common mistake gives. Its name finds its message in assets/lab/messages.toml.

Every matrix here is square. Each function is also given the student's result, `yours`, since a
wrong constant can be any number, and must be worked out from that.
"""

import math
from statistics import NormalDist

import numpy as np

from ffn_widget.core.activations import Array, gelu, gelu_tanh, normal_cdf, relu, sigmoid, silu

# A mistake may be made in several ways, or show in several results. Any of them may match.
Results = list[Array]

_SCALE, _CUBIC = math.sqrt(2 / math.pi), 0.044715


def _in_either_gelu(z: Array, gate: Array) -> dict[str, Results]:
    """`gate` is the right factor, between 0 and 1, that multiplies z."""
    curve = 2 * gate - 1  # erf or tanh
    return {
        "unchanged": [z],
        "relu": [relu(z)],
        "silu": [silu(z)],
        "sigmoid_form": [z * sigmoid(1.702 * z)],
        "only_the_gate": [gate, 2 * gate],
        "no_half": [2 * z * gate],
        "no_one": [z * curve / 2, z * curve],
        "outer_brackets": [z / 2 + curve, z / 2 + curve / 2, z / 2 + z * curve],
        "mirrored": [z * (1 - gate)],
        "density": [z * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)],
    }


def _gate_near_0(z: Array, yours: Array) -> tuple[Array, Array]:
    """Some z, and the factor that the student multiplied each by, where it is far from 0 and 1."""
    gate = yours / z if yours.shape == z.shape else 0 * z
    telling = (np.abs(z) > 0.01) & (np.abs(gate - 0.5) < 0.49)
    return z[telling], gate[telling]


def in_gelu(yours: Array, z: Array) -> dict[str, Results]:
    near, gate = _gate_near_0(z, yours)
    stretch = np.linalg.lstsq(near[:, None], list(map(NormalDist().inv_cdf, gate)))[0]
    return _in_either_gelu(z, normal_cdf(z)) | {
        "tanh_form": [gelu_tanh(z)],
        "no_root_two": [z * normal_cdf(math.sqrt(2) * z)],
        "erf_constant": [z * normal_cdf(stretch * z)],
    }


def in_gelu_tanh(yours: Array, z: Array) -> dict[str, Results]:
    def with_tanh_of(inner: Array) -> Results:
        return [0.5 * z * (1 + np.tanh(inner))]

    near, gate = _gate_near_0(z, yours)
    linear, cubic = np.linalg.lstsq(near[:, None] ** [1, 3], np.arctanh(2 * gate - 1))[0]
    return _in_either_gelu(z, 0.5 + 0.5 * np.tanh(_SCALE * (z + _CUBIC * z**3))) | {
        "exact_form": [gelu(z)],
        "no_cube": with_tanh_of(_SCALE * z),
        "power": [with_tanh_of(_SCALE * (z + _CUBIC * p))[0] for p in (z, z * z, 3 * z, z**4)],
        "inner_brackets": with_tanh_of(_SCALE * z + _CUBIC * z**3),
        "cubic_constant": with_tanh_of(_SCALE * z + cubic * z**3),
        "tanh_constant": with_tanh_of(linear * (z + _CUBIC * z**3)),
        "both_constants": with_tanh_of(linear * z + cubic * z**3),
    }


def in_forward(
    yours: Array, x: Array, w1: Array, b1: Array, w2: Array, b2: Array
) -> dict[str, Results]:
    pre = x @ w1 + b1
    hidden = relu(pre)
    return {
        "no_activation": [pre @ w2 + b2],
        "no_b1": [relu(x @ w1) @ w2 + b2],
        "no_b2": [hidden @ w2],
        "no_biases": [relu(x @ w1) @ w2],
        "swapped_biases": [relu(x @ w1 + b2) @ w2 + b1],
        "late_b1": [(relu(x @ w1) + b1) @ w2 + b2],
        "early_bias": [relu((x + b1) @ w1) @ w2 + b2, (hidden + b2) @ w2],
        "late_activation": [relu(pre @ w2 + b2), relu(pre @ w2) + b2],
        "early_activation": [(relu(x) @ w1 + b1) @ w2 + b2],
        "second_activation": [relu(hidden @ w2 + b2), relu(hidden @ w2) + b2],
        "not_relu": [
            other @ w2 + b2
            for other in (pre - hidden, np.abs(pre), np.sign(hidden), gelu(pre), gelu_tanh(pre))
        ],
        "largest": [pre.max(axis=0) @ w2 + b2],
        "no_second_layer": [hidden],
        "shortcut": [x + hidden @ w2 + b2],
        "transposed": [
            relu(x @ a + b1) @ b + b2 for a, b in ((w1.T, w2), (w1, w2.T), (w1.T, w2.T))
        ],
    }


def in_merge(yours: Array, w1: Array, b1: Array, w2: Array, b2: Array) -> dict[str, Results]:
    return {
        "order": [w2 @ w1],
        "entry_by_entry": [w1 * w2, b1 * w2 + b2],
        "added_matrices": [w1 + w2],
        "transposed": [(w1 @ w2).T, w1.T @ w2, w1 @ w2.T, w1.T @ w2.T, w2 @ b1 + b2],
        "swapped_results": [b1 @ w2 + b2],
        "no_b1": [b2],
        "no_b2": [b1 @ w2],
        "b1_skips_a_layer": [b1 + b2, b1 @ w1 + b2],
        "b2_passes_a_layer": [(b1 + b2) @ w2, b1 + b2 @ w2],
        "merged_activation": [relu(w1) @ w2, relu(w1 @ w2), relu(b1) @ w2 + b2],
    }


def in_swiglu(yours: Array, x: Array, w_gate: Array, w_up: Array, w2: Array) -> dict[str, Results]:
    pre, up = x @ w_gate, x @ w_up
    hidden: dict[str, Results] = {
        "swapped_branches": [silu(up) * pre],
        "no_activation": [pre * up],
        "glu": [sigmoid(pre) * up],
        "not_silu": [each(pre) * up for each in (relu, gelu, gelu_tanh)],
        "sigmoid_sign": [pre * sigmoid(-pre) * up],
        "silu_of_x": [x * sigmoid(pre) * up, silu(x) @ w_gate * up],
        "both_branches": [silu(pre) * silu(up)],
        "after_the_product": [silu(pre * up)],
        "added_branches": [silu(pre) + up],
        "no_up": [silu(pre), silu(pre) * pre, silu(pre) @ w_up],
    }
    return {
        **{name: [each @ w2 for each in ways] for name, ways in hidden.items()},
        "no_second_layer": [silu(pre) * up],
        "product_brackets": [silu(pre) * (up @ w2), (silu(pre) * x) @ w_up @ w2],
        "transposed": [silu(pre) * up @ w2.T, silu(x @ w_gate.T) * (x @ w_up.T) @ w2.T],
    }


def in_backward(
    yours: Array, x: Array, w1: Array, b1: Array, w2: Array, b2: Array, upstream: Array
) -> dict[str, Results]:
    def first_layer(d_pre: Array) -> Results:
        return [d_pre.sum(axis=0), x.T @ d_pre, d_pre @ w1.T]

    pre, d_hidden = x @ w1 + b1, upstream @ w2.T
    hidden, d_pre = relu(pre), d_hidden * (pre > 0)
    d_w1, d_w2, d_rows = x.T @ d_pre, hidden.T @ upstream, (upstream, d_pre)
    return {
        "no_slope": first_layer(d_hidden),
        "value_for_slope": first_layer(d_hidden * hidden) + first_layer(d_hidden * pre),
        "relu_of_gradient": first_layer(relu(d_hidden)),
        "slope_of_x": first_layer(d_hidden * (x > 0)),
        "opposite_slope": first_layer(d_hidden - d_pre),
        "no_b1": [*first_layer(d_hidden * (x @ w1 > 0)), relu(x @ w1).T @ upstream],
        "not_transposed": [*first_layer(upstream @ w2 * (pre > 0)), d_pre @ w1],
        "mean": [each / len(x) for each in (upstream.sum(axis=0), d_w2, *first_layer(d_pre))],
        "not_summed": list(d_rows),
        "kept_axis": [each.sum(axis=0, keepdims=True) for each in d_rows],
        "wrong_axis": [np.asarray(each.sum(axis=axis)) for each in d_rows for axis in (1, None)],
        "one_token": [
            each
            for t in (0, -1)
            for each in (upstream[t], d_pre[t], np.outer(hidden[t], upstream[t]))
        ],
        "transposed_gradient": [d_w1.T, d_w2.T],
        "wrong_rows": [pre.T @ upstream, x.T @ upstream, hidden.T @ d_pre],
        "no_upstream": [np.full_like(b2, len(x)), (hidden @ w2 + b2).sum(axis=0)],
    }
