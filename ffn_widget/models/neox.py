"""The GPT-NeoX family, as in Pythia: attention and a plain FFN side by side."""

from collections.abc import Callable

from ffn_widget.core.activations import Array
from ffn_widget.core.block import layer_norm
from ffn_widget.core.network import FeedForward
from ffn_widget.models.layers import Attention, Block, Norm, Projection, Weights
from ffn_widget.models.pretrained import Pretrained
from ffn_widget.models.rotary import rotary_tables


def reader(pretrained: Pretrained) -> Callable[[], Weights]:
    """Checks the config now, and gives the function that reads the weights."""
    pretrained.refuse_other_options({"use_parallel_residual": [True, False]})
    a, read = pretrained.architecture, pretrained.read
    eps = pretrained.number("layer_norm_eps", 1e-5)
    rotary = rotary_tables(pretrained, "rotary_emb_base", share=("rotary_pct", 0.25))
    parallel = pretrained.option("use_parallel_residual") in (None, True)
    context = int(pretrained.number("max_position_embeddings", 2048))

    def norm(name: str) -> Norm:
        return Norm(layer_norm, eps, read(f"{name}.weight", a.d), read(f"{name}.bias", a.d))

    def layer(name: str, inputs: int, outputs: int) -> tuple[Array, Array]:
        return pretrained.matrix(name, inputs, outputs), read(f"{name}.bias", outputs)

    def regrouped(array: Array) -> Array:
        """Each head's query, key and value are stored together."""
        by_head = array.reshape(*array.shape[:-1], a.heads, 3, -1)
        return by_head.swapaxes(-3, -2).reshape(array.shape)

    def block(name: str) -> Block:
        qkv = pretrained.projection(f"{name}.attention.query_key_value", a.d, 3 * a.d, a.qkv_bias)
        qkv = Projection(regrouped(qkv.w), None if qkv.b is None else regrouped(qkv.b))
        out = pretrained.projection(f"{name}.attention.dense", a.d, a.d, a.out_bias)
        up = layer(f"{name}.mlp.dense_h_to_4h", a.d, a.width)
        down = layer(f"{name}.mlp.dense_4h_to_h", a.width, a.d)
        return Block(
            norm(f"{name}.input_layernorm"),
            Attention(a.heads, a.heads, qkv, out, rotary),
            norm(f"{name}.post_attention_layernorm"),
            FeedForward(*up, *down, pretrained.activation),
            parallel,
        )

    def weights() -> Weights:
        tokens, unembedding = pretrained.embeddings("embed_in.weight", "lm_head.weight")
        blocks = [block(f"layers.{index}") for index in range(a.blocks)]
        return Weights(tokens, None, blocks, norm("final_layer_norm"), unembedding, context)

    return weights
