"""The FFN written as two convolutions along the sentence, each one token wide."""

import numpy as np

from ffn_widget.core.activations import ACTIVATIONS, Array
from ffn_widget.core.network import FeedForward


def convolve(channels: Array, kernels: Array, bias: Array) -> Array:
    """Slide (outputs, inputs, length) kernels along (inputs, tokens) channels."""
    windows = np.lib.stride_tricks.sliding_window_view(channels, kernels.shape[-1], axis=1)
    slid: Array = np.einsum("itk,oik->ot", windows, kernels) + bias[:, None]
    return slid


def as_convolution(ffn: FeedForward, x: Array) -> Array:
    hidden = ACTIVATIONS[ffn.activation].value(convolve(x.T, ffn.w1.T[..., None], ffn.b1))
    return convolve(hidden, ffn.w2.T[..., None], ffn.b2).T
