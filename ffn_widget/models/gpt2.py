"""The GPT-2 family: learned positions, layer norms and a plain FFN."""

from collections.abc import Callable

from ffn_widget.core.activations import Array
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.models.layers import Attention, Block, Norm, Projection, Weights
from ffn_widget.models.pretrained import Pretrained


def reader(pretrained: Pretrained) -> Callable[[], Weights]:
    """Checks the config now, and gives the function that reads the weights."""
    pretrained.refuse_other_options(
        {"scale_attn_weights": [True], "scale_attn_by_inverse_layer_idx": [False]}
    )
    a, read = pretrained.architecture, pretrained.read
    eps = pretrained.number("layer_norm_epsilon", 1e-5)

    def norm(name: str) -> Norm:
        return Norm(layer_norm, eps, read(f"{name}.weight", a.d), read(f"{name}.bias", a.d))

    def layer(name: str, inputs: int, outputs: int) -> tuple[Array, Array]:
        """GPT-2 stores [in, out], as row vectors need."""
        return read(f"{name}.weight", inputs, outputs), read(f"{name}.bias", outputs)

    def block(name: str) -> Block:
        qkv = Projection(*layer(f"{name}.attn.c_attn", a.d, 3 * a.d))
        out = Projection(*layer(f"{name}.attn.c_proj", a.d, a.d))
        up = layer(f"{name}.mlp.c_fc", a.d, a.width)
        down = layer(f"{name}.mlp.c_proj", a.width, a.d)
        ffn = FeedForward(*up, *down, pretrained.activation)
        attention = Attention(a.heads, a.heads, qkv, out)
        return Block(norm(f"{name}.ln_1"), attention, norm(f"{name}.ln_2"), ffn)

    def weights() -> Weights:
        tokens, unembedding = pretrained.embeddings("wte.weight", "lm_head.weight")
        positions = read("wpe.weight", a.positions, a.d)
        blocks = [block(f"h.{index}") for index in range(a.blocks)]
        return Weights(tokens, positions, blocks, norm("ln_f"), unembedding, a.positions)

    return weights
