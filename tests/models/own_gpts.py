"""The tiny GPT-2 that transformers saved, under the names that a student's classes would use."""

import pickle
import re
import string

import numpy as np
from safetensors.numpy import load_file

from tests.helpers import TINY

HEADS = 3
TOKENIZER = TINY / "gpt2/tokenizer.json"
LETTERS = sorted("\n .,:" + string.ascii_letters)
_RASCHKA = {
    "transformer.wte": "tok_emb",
    "transformer.wpe": "pos_emb",
    "transformer.h": "trf_blocks",
    "transformer.ln_f": "final_norm",
    "lm_head": "out_head",
    "ln_": "norm",
    "attn.c_proj": "att.out_proj",
    "mlp.c_fc": "ff.layers.0",
    "mlp.c_proj": "ff.layers.2",
}


def nanogpt(tokens=None, context=None):
    """It may be cut down to fewer tokens, or to a shorter context."""
    stored = load_file(TINY / "gpt2/model.safetensors")
    state = {name: np.array(w.T if ".c_" in name else w, order="C") for name, w in stored.items()}
    for name, rows in {"transformer.wte.weight": tokens, "transformer.wpe.weight": context}.items():
        state[name] = state[name][:rows]
    return state | {"lm_head.weight": state["transformer.wte.weight"]}


def raschka():
    state = {"trf_blocks.0.att.mask": np.ones((8, 8), np.float32)}
    for name, w in nanogpt().items():
        for theirs, ours in _RASCHKA.items():
            name = name.replace(theirs, ours)
        if "norm" in name:
            name = re.sub("bias$", "shift", re.sub("weight$", "scale", name))
        if "c_attn" not in name:
            state[name] = w.copy()
            continue
        for part, third in zip(("query", "key", "value"), np.split(w, 3), strict=True):
            state[name.replace("attn.c_attn", f"att.W_{part}")] = third
    return state


def write_meta(folder, characters=LETTERS):
    folder.mkdir(parents=True, exist_ok=True)
    itos = dict(enumerate(characters))
    meta = {"vocab_size": len(itos), "itos": itos, "stoi": {c: i for i, c in itos.items()}}
    (folder / "meta.pkl").write_bytes(pickle.dumps(meta))
    return folder / "meta.pkl"
