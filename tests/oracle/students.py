"""Two GPTs in PyTorch, whose tensors have the names that nanoGPT and Raschka's book give them."""

import torch
from torch import nn
from torch.nn import functional


def attend(q, k, v, heads):
    q, k, v = (each.unflatten(-1, (heads, -1)).transpose(-3, -2) for each in (q, k, v))
    mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
    return mixed.transpose(-3, -2).flatten(-2)


def group(**members):
    return nn.ModuleDict(members)


class Nano(nn.Module):
    def __init__(self, tokens, context, d, blocks, heads, bias):
        super().__init__()

        def block():
            return group(
                ln_1=nn.LayerNorm(d, bias=bias),
                attn=group(c_attn=nn.Linear(d, 3 * d, bias), c_proj=nn.Linear(d, d, bias)),
                ln_2=nn.LayerNorm(d, bias=bias),
                mlp=group(c_fc=nn.Linear(d, 4 * d, bias), c_proj=nn.Linear(4 * d, d, bias)),
            )

        self.heads, self.lm_head = heads, nn.Linear(d, tokens, bias=False)
        self.transformer = group(
            wte=nn.Embedding(tokens, d),
            wpe=nn.Embedding(context, d),
            h=nn.ModuleList(block() for _ in range(blocks)),
            ln_f=nn.LayerNorm(d, bias=bias),
        )
        self.transformer.wte.weight = self.lm_head.weight

    def forward(self, ids):
        x = self.transformer.wte(ids) + self.transformer.wpe.weight[: ids.shape[-1]]
        for b in self.transformer.h:
            x = x + b.attn.c_proj(attend(*b.attn.c_attn(b.ln_1(x)).chunk(3, -1), self.heads))
            x = x + b.mlp.c_proj(functional.gelu(b.mlp.c_fc(b.ln_2(x))))
        return self.lm_head(self.transformer.ln_f(x))


class BookNorm(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.scale, self.shift = nn.Parameter(torch.ones(d)), nn.Parameter(torch.zeros(d))

    def forward(self, x):
        return functional.layer_norm(x, self.scale.shape, self.scale, self.shift)


class Book(nn.Module):
    def __init__(self, tokens, context, d, blocks, heads, bias):
        super().__init__()

        def block():
            qkv = {f"W_{name}": nn.Linear(d, d, bias) for name in ("query", "key", "value")}
            att = group(**qkv, out_proj=nn.Linear(d, d))
            att.register_buffer("mask", torch.ones(context, context).triu(1))
            layers = nn.Sequential(nn.Linear(d, 4 * d), nn.GELU("tanh"), nn.Linear(4 * d, d))
            return group(att=att, ff=group(layers=layers), norm1=BookNorm(d), norm2=BookNorm(d))

        self.tok_emb, self.pos_emb = nn.Embedding(tokens, d), nn.Embedding(context, d)
        self.trf_blocks = nn.ModuleList(block() for _ in range(blocks))
        self.final_norm, self.out_head = BookNorm(d), nn.Linear(d, tokens, bias=False)
        self.heads = heads

    def forward(self, ids):
        x = self.tok_emb(ids) + self.pos_emb.weight[: ids.shape[-1]]
        for b in self.trf_blocks:
            qkv = (b.att[f"W_{name}"](b.norm1(x)) for name in ("query", "key", "value"))
            x = x + b.att.out_proj(attend(*qkv, self.heads))
            x = x + b.ff.layers(b.norm2(x))
        return self.out_head(self.final_norm(x))
