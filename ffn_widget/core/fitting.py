"""What one layer can do: the yardstick for all that an activation adds."""

import numpy as np

from ffn_widget.core.activations import Array


def one_layer_misses(x: Array, y: Array) -> Array:
    """How far from y the best weights and bias for the rows x leave each output."""
    with_bias = np.column_stack([x, np.ones(len(x))])
    misses: Array = with_bias @ np.linalg.lstsq(with_bias, y)[0] - y
    return misses
