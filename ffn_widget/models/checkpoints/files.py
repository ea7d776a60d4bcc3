"""Opening a checkpoint's file without running any of it."""

import pickle
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError
from ffn_widget.models.files import read_tensor
from ffn_widget.models.free_memory import require

SAFE_PYTORCH = (2, 10)  # Before this, a crafted file could get past weights_only=True.
PYTORCH, SAFETENSORS = "a PyTorch file", "a safetensors file"
# A file is known by how it begins. The first pattern that matches counts.
_KINDS = {
    rb"PK\x03\x04.{26}[^\0]*/data\.pkl": PYTORCH,
    rb".{4}\0{4}\s*\{": SAFETENSORS,
    rb"PK": "a zip archive",
    rb"\x80.\x8a\x0a": "in PyTorch’s format from before 2020",
    rb"\x80[\x02-\x05]": "a pickle (a meta.pkl goes to --tokenizer)",
    rb"GGUF": "a GGUF file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x93NUMPY": "a NumPy array",
    rb"version https://git-lfs": "a pointer of Git LFS (run git lfs pull)",
    rb"(\xef\xbb\xbf)?\s*\{": "JSON (give a config.json’s whole folder)",
    rb"\Z": "empty",
    rb"[^\0]*\Z": "text",
    rb"": "of an unknown kind",
}


def kind_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(512)
    return next(kind for pattern, kind in _KINDS.items() if re.match(pattern, start, re.DOTALL))


def opened(path: Path) -> Mapping[str, Any]:
    """What the file holds. PyTorch's is mapped, so that its optimiser is never read."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if (kind := kind_of(path)) not in (PYTORCH, SAFETENSORS):
        raise InputError(
            f"{path} is {kind}, and not a checkpoint that torch.save or safetensors wrote."
        )
    if kind == SAFETENSORS:
        tensors, notes = read_safetensors(path)
        # Of two tied tensors, save_model stores one, and notes which the other equals.
        return tensors | {name: tensors[same] for name, same in notes.items() if same in tensors}
    saved = _open_pytorch(path)
    if not isinstance(saved, Mapping):
        raise InputError(f"{path} holds a {type(saved).__name__}. Save model.state_dict() instead.")
    return saved


def _open_pytorch(path: Path) -> object:
    if not zipfile.is_zipfile(path):
        raise _damaged(path)
    try:
        import torch  # type: ignore[import-not-found, unused-ignore]

        is_safe = torch.__version__ >= SAFE_PYTORCH
    except ImportError:
        is_safe = False
    if not is_safe:
        raise InputError(
            f"Reading {path.name} safely needs PyTorch 2.10 or later. Run “pip install -U torch” "
            "here, or save the model with safetensors.torch.save_model."
        )
    try:
        return torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except pickle.UnpicklingError as error:
        named = re.search(r"GLOBAL ([\w.]+)", str(error))
        raise InputError(
            f"{path} holds a Python object{f' ({named[1]})' if named else ''}, and reading that "
            "could run code. Save model.state_dict(), with only numbers and text beside it."
        ) from error
    except Exception as error:  # PyTorch raises many kinds.
        raise _damaged(path) from error


def read_safetensors(path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """The file's tensors, and its metadata."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy") as file:
            names, notes = file.keys(), file.metadata() or {}
    except SafetensorError as error:
        raise InputError(
            f"{path} is not a whole safetensors file. Write one with safetensors.torch.save_model."
        ) from error
    require(path.stat().st_size)
    return {name: read_tensor(path, name) for name in names}, notes


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is cut short or damaged. If it is still being written, try again.")
