"""The Llama family: rotary positions, grouped queries, RMS norms and a gated FFN."""

from dataclasses import dataclass

import numpy as np

from ffn_widget.core.activations import Array
from ffn_widget.core.block import causal_attention, rms_norm
from ffn_widget.core.network import GatedFeedForward
from ffn_widget.errors import InputError
from ffn_widget.models.checkpoint import Checkpoint
from ffn_widget.models.model import MAX_TOKENS, Block, Norm, Weights

# Options that change the computation, each with the values that are implemented here.
OPTIONS: dict[str, list[object]] = {
    "attention_bias": [False],
    "mlp_bias": [False],
    "rope_interleaved": [False],
    "rope_scaling": [{"rope_type": "default"}, {"type": "default"}],
    "rope_parameters.rope_type": ["default"],
    "rope_parameters.type": ["default"],
    "rope_parameters.partial_rotary_factor": [1],
    "partial_rotary_factor": [1],
}


@dataclass(frozen=True, eq=False)
class Attention:
    kv_heads: int
    cos: Array  # (positions, head size / 2)
    sin: Array
    w_q: Array  # (d, heads * head size)
    w_k: Array  # (d, kv heads * head size)
    w_v: Array
    w_out: Array

    def __call__(self, x: Array, length: int) -> Array:
        def heads(w: Array) -> Array:
            """(texts, kv heads, queries that share each, length, head size)"""
            shape = (len(x) // length, length, self.kv_heads, -1, 2 * self.cos.shape[1])
            return (x @ w).reshape(shape).transpose(0, 2, 3, 1, 4)

        def rotate(rows: Array) -> Array:
            a, b = np.split(rows, 2, axis=-1)
            cos, sin = self.cos[:length], self.sin[:length]
            return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)

        mixed = causal_attention(rotate(heads(self.w_q)), rotate(heads(self.w_k)), heads(self.w_v))
        return mixed.transpose(0, 3, 1, 2, 4).reshape(len(x), -1) @ self.w_out


def load(checkpoint: Checkpoint) -> Weights:
    a, read = checkpoint.architecture, checkpoint.read
    if a.heads % a.kv_heads or a.head_size % 2:
        raise InputError(
            f"{a.heads} heads of size {a.head_size} cannot share {a.kv_heads} rotary key heads."
        )
    eps = checkpoint.number("rms_norm_eps", 1e-6)
    base = checkpoint.number("rope_parameters.rope_theta", checkpoint.number("rope_theta", 10000))
    angles = np.outer(np.arange(MAX_TOKENS), base ** -(np.arange(0, a.head_size, 2) / a.head_size))
    cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    queries, keys = a.heads * a.head_size, a.kv_heads * a.head_size

    def norm(name: str) -> Norm:
        return Norm(rms_norm, eps, read(f"{name}.weight", a.d))

    def block(name: str) -> Block:
        def matrix(part: str, inputs: int, outputs: int) -> Array:
            """Llama stores [out, in]."""
            return read(f"{name}.{part}_proj.weight", outputs, inputs, transpose=True)

        attention = Attention(
            a.kv_heads,
            cos,
            sin,
            w_q=matrix("self_attn.q", a.d, queries),
            w_k=matrix("self_attn.k", a.d, keys),
            w_v=matrix("self_attn.v", a.d, keys),
            w_out=matrix("self_attn.o", queries, a.d),
        )
        ffn = GatedFeedForward(
            w_gate=matrix("mlp.gate", a.d, a.width),
            w_up=matrix("mlp.up", a.d, a.width),
            w2=matrix("mlp.down", a.width, a.d),
            activation=checkpoint.activation,
        )
        before, between = norm(f"{name}.input_layernorm"), norm(f"{name}.post_attention_layernorm")
        return Block(before, attention, between, ffn)

    tokens = read("embed_tokens.weight", a.vocabulary, a.d)
    return Weights(
        tokens=tokens,
        positions=None,
        blocks=[block(f"layers.{index}") for index in range(a.blocks)],
        final_norm=norm("norm"),
        unembedding=tokens if a.tied else read("lm_head.weight", a.vocabulary, a.d),
        context=int(checkpoint.number("max_position_embeddings", 2048)),
    )
