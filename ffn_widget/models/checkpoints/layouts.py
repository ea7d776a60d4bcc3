"""What nanoGPT and Raschka's GPTModel call their tensors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.core.activations import ActivationName


@dataclass(frozen=True)
class Layout:
    """The names of a model's layers. Those in a block follow `blocks` and the block's number."""

    title: str
    heads: str  # the config's key
    activation: ActivationName
    is_tied: bool  # whether its class uses the token embedding as the output layer
    tokens: str
    positions: str
    blocks: str
    norms: tuple[str, str]  # before the attention, and before the FFN
    qkv: tuple[str, ...]
    out: str
    ffn: tuple[str, str]
    final_norm: str
    output: str
    gain: str  # a norm's two tensors
    shift: str


NANOGPT = Layout(
    title="nanoGPT",
    heads="n_head",
    activation="gelu",
    is_tied=True,
    tokens="wte.weight",
    positions="wpe.weight",
    blocks="h",
    norms=("ln_1", "ln_2"),
    qkv=("attn.c_attn",),
    out="attn.c_proj",
    ffn=("mlp.c_fc", "mlp.c_proj"),
    final_norm="ln_f",
    output="lm_head.weight",
    gain="weight",
    shift="bias",
)
RASCHKA = Layout(
    title="Raschka’s GPTModel",
    heads="n_heads",
    activation="gelu_tanh",
    is_tied=False,
    tokens="tok_emb.weight",
    positions="pos_emb.weight",
    blocks="trf_blocks",
    norms=("norm1", "norm2"),
    qkv=("att.W_query", "att.W_key", "att.W_value"),
    out="att.out_proj",
    ffn=("ff.layers.0", "ff.layers.2"),
    final_norm="final_norm",
    output="out_head.weight",
    gain="scale",
    shift="shift",
)


def layout_of(tensors: Mapping[str, Any]) -> Layout:
    qkv: Any = getattr(tensors.get("h.0.attn.c_attn.weight"), "shape", ())
    if (len(qkv) == 2 and qkv[1] == 3 * qkv[0]) or any("embed_" in name for name in tensors):
        raise InputError(
            "These are the weights of a model from transformers. Give its whole folder, with "
            "config.json and tokenizer.json, as save_pretrained writes it."
        )
    for layout in (NANOGPT, RASCHKA):
        if any(name.startswith(f"{layout.blocks}.0.") for name in tensors):
            return layout
    names = ", ".join(map(quoted, list(tensors)[:4])) or "no tensors"
    raise InputError(
        f"This is neither nanoGPT nor Raschka’s GPTModel: it holds {names}"
        f"{', and more' * (len(tensors) > 4)}. The weights of a single FFN go to --ffn."
    )
