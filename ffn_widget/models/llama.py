"""The Llama and Qwen families: rotary positions, grouped queries, RMS norms and a gated FFN."""

from collections.abc import Callable

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.core.block import rms_norm
from ffn_widget.core.network import GatedFeedForward
from ffn_widget.models.encoder import MAX_TOKENS
from ffn_widget.models.layers import Attention, Block, Norm, Projection, Weights
from ffn_widget.models.pretrained import Pretrained
from ffn_widget.models.rotary import rotary_tables


def reader(pretrained: Pretrained) -> Callable[[], Weights]:
    """Checks the config now, and gives the function that reads the weights."""
    pretrained.refuse_other_options({"mlp_bias": [False], "rope_interleaved": [False]})
    a, matrix = pretrained.architecture, pretrained.matrix
    if a.heads % a.kv_heads:
        raise InputError(f"{a.heads} heads cannot share {a.kv_heads} key heads equally.")
    # A window that holds the longest prompt hides nothing.
    if (
        pretrained.option("use_sliding_window")
        and pretrained.number("sliding_window", 4096) < MAX_TOKENS
    ):
        raise InputError(f"A “sliding_window” of under {MAX_TOKENS} tokens is not implemented.")
    eps = pretrained.number("rms_norm_eps", 1e-6)
    rotary = rotary_tables(pretrained, "rope_theta")
    context = int(pretrained.number("max_position_embeddings", 2048))
    queries, keys = a.heads * a.head_size, a.kv_heads * a.head_size

    def norm(name: str, size: int = a.d) -> Norm:
        return Norm(rms_norm, eps, pretrained.read(f"{name}.weight", size))

    def attention(name: str) -> Attention:
        parts = [
            pretrained.projection(f"{name}.{part}_proj", a.d, size, a.qkv_bias)
            for part, size in {"q": queries, "k": keys, "v": keys}.items()
        ]
        biases = [part.b for part in parts if part.b is not None]
        qkv = Projection(
            np.hstack([part.w for part in parts]), np.hstack(biases) if biases else None
        )
        out = pretrained.projection(f"{name}.o_proj", queries, a.d, a.out_bias)
        norms = None
        if a.qk_norms:
            norms = norm(f"{name}.q_norm", a.head_size), norm(f"{name}.k_norm", a.head_size)
        return Attention(a.heads, a.kv_heads, qkv, out, rotary, norms)

    def block(name: str) -> Block:
        ffn = GatedFeedForward(
            w_gate=matrix(f"{name}.mlp.gate_proj", a.d, a.width),
            w_up=matrix(f"{name}.mlp.up_proj", a.d, a.width),
            w2=matrix(f"{name}.mlp.down_proj", a.width, a.d),
            activation=pretrained.activation,
        )
        before, between = norm(f"{name}.input_layernorm"), norm(f"{name}.post_attention_layernorm")
        return Block(before, attention(f"{name}.self_attn"), between, ffn)

    def weights() -> Weights:
        tokens, unembedding = pretrained.embeddings("embed_tokens.weight", "lm_head.weight")
        blocks = [block(f"layers.{index}") for index in range(a.blocks)]
        return Weights(tokens, None, blocks, norm("norm"), unembedding, context)

    return weights
