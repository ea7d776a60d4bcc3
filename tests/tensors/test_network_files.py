"""Untidy network files that the releases read give the same network."""

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from ffn_widget.cli.network_file import read_network

UP, DOWN = np.array([[1.0, -1], [2, 0], [0, 3]]), np.array([[1.0, 2, -1], [0, 1, 1]])  # [out, in]


@pytest.mark.parametrize(
    ("state", "metadata", "output"),
    [
        (
            {"net.10.weight": DOWN.astype("f2"), "net.2.weight": UP.astype(ml_dtypes.bfloat16)},
            {"activation": " ReLU\n", "format": "pt"},
            [-2, 8],
        ),
        (
            {"h.3.mlp.c_fc.weight": UP.T.copy(), "h.3.mlp.c_proj.weight": DOWN.T.copy()},
            {"activation": "None", "layout": "IN_OUT"},
            [-3, 8],
        ),
        (
            {"dense/kernel:0": UP.T.copy(), "dense_1/kernel:0": DOWN.T.copy()}
            | {"dense_1/bias:0": np.array([10, 20])},
            {"activation": "relu"},
            [8, 28],
        ),
        (
            {"mlp.gate_up_proj.weight": np.vstack([UP, UP]), "mlp.down_proj.weight": DOWN},
            {"activation": "relu", "layout": "out_in"},
            [-28, 40],
        ),
    ],
    ids=["half floats", "GPT-2", "Keras", "fused gate"],
)
def test_a_released_network_file_keeps_its_meaning(tmp_path, state, metadata, output):
    """The row [1, 2] expands to [−1, 2, 6], from which each output can be worked by hand."""
    save_file(state | {"rows": np.array([[1, 2]])}, path := tmp_path / "my ffn.st", metadata)
    network = read_network(path)
    assert network.ffn(network.rows).tolist() == [output]
