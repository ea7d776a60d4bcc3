"""The GPT-2 family: learned positions, layer norms and a plain FFN."""

from dataclasses import dataclass

from ffn_widget.core.activations import Array
from ffn_widget.core.block import causal_attention, layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.models.checkpoint import Checkpoint
from ffn_widget.models.model import Block, Norm, Weights

# Options that change the computation, each with the values that are implemented here.
OPTIONS: dict[str, list[object]] = {
    "scale_attn_weights": [True],
    "scale_attn_by_inverse_layer_idx": [False],
}


@dataclass(frozen=True, eq=False)
class Attention:
    heads: int
    w_qkv: Array  # (d, 3d)
    b_qkv: Array
    w_out: Array  # (d, d)
    b_out: Array

    def __call__(self, x: Array, length: int) -> Array:
        qkv = (x @ self.w_qkv + self.b_qkv).reshape(len(x) // length, length, 3, self.heads, -1)
        q, k, v = qkv.transpose(2, 0, 3, 1, 4)  # each (texts, heads, length, head size)
        return causal_attention(q, k, v).swapaxes(1, 2).reshape(x.shape) @ self.w_out + self.b_out


def load(checkpoint: Checkpoint) -> Weights:
    a, read = checkpoint.architecture, checkpoint.read
    eps = checkpoint.number("layer_norm_epsilon", 1e-5)

    def norm(name: str) -> Norm:
        return Norm(layer_norm, eps, read(f"{name}.weight", a.d), read(f"{name}.bias", a.d))

    def layer(name: str, inputs: int, outputs: int) -> tuple[Array, Array]:
        """GPT-2 stores [in, out], as row vectors need."""
        return read(f"{name}.weight", inputs, outputs), read(f"{name}.bias", outputs)

    def block(name: str) -> Block:
        qkv, out = (
            layer(f"{name}.attn.c_attn", a.d, 3 * a.d),
            layer(f"{name}.attn.c_proj", a.d, a.d),
        )
        up, down = (
            layer(f"{name}.mlp.c_fc", a.d, a.width),
            layer(f"{name}.mlp.c_proj", a.width, a.d),
        )
        ffn = FeedForward(*up, *down, checkpoint.activation)
        return Block(
            norm(f"{name}.ln_1"), Attention(a.heads, *qkv, *out), norm(f"{name}.ln_2"), ffn
        )

    tokens = read("wte.weight", a.vocabulary, a.d)
    return Weights(
        tokens=tokens,
        positions=read("wpe.weight", a.positions, a.d),
        blocks=[block(f"h.{index}") for index in range(a.blocks)],
        final_norm=norm("ln_f"),
        unembedding=tokens if a.tied else read("lm_head.weight", a.vocabulary, a.d),
        context=a.positions,
    )
