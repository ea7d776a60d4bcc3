"""`--ffn FILE`: a safetensors file that holds a state dict, and perhaps `rows`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from ffn_widget.common.errors import InputError
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.models.checkpoints.files import PYTORCH, kind_of, read_safetensors
from ffn_widget.reading.tensors.state_dicts import is_gated
from ffn_widget.views.own import MAX_WEIGHTS, OwnNetwork

MAX_BYTES = 10 * MAX_WEIGHTS  # float64, and room for the rows
_EMBEDDING = re.compile(r"\b(wte|wpe|tok_emb|pos_emb|embed_tokens|embed_in)\.weight$")


def read_network(path: Path) -> OwnNetwork:
    """The file's metadata may name the `activation` and the `layout`."""
    _refuse_whole_model(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB. Save one FFN’s weights alone.")
    state, told = read_safetensors(path)
    rows = state.pop("rows", None)
    try:
        kind: Any = GatedFeedForward if is_gated(state) else FeedForward
        known = ("activation", "layout") if kind is FeedForward else ("activation",)
        options = {n: text.strip().lower() for n, text in told.items() if n in known}
        return OwnNetwork.of(kind.from_state_dict(state, **options), rows)
    except ValueError as error:
        where = " In a file, that goes in its metadata." if "layout=" in str(error) else ""
        raise InputError(f"{path}: {error}{where}") from error


def _refuse_whole_model(path: Path) -> None:
    advice = "--ffn takes one FFN’s weights, as safetensors. Give a whole model to --model."
    if path.is_dir() or kind_of(path) == PYTORCH:
        raise InputError(f"{path} is {'a folder' if path.is_dir() else PYTORCH}. {advice}")
    with suppress(SafetensorError), safe_open(path, framework="numpy") as file:
        if any(map(_EMBEDDING.search, file.keys())):
            raise InputError(f"{path} holds a whole model. {advice}")
