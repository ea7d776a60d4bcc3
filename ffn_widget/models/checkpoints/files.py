"""Opening a checkpoint's file without running any of it."""

import pickle
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError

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
    saved = _open_pytorch(path) if kind == PYTORCH else _open_safetensors(path)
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


def _open_safetensors(path: Path) -> dict[str, Any]:
    import ml_dtypes  # noqa: F401 (It teaches NumPy bfloat16.)
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy") as file:
            names, notes = file.keys(), file.metadata() or {}
        tensors = {}
        for name in names:  # A file that stays open would count towards memory beside its copy.
            with safe_open(path, framework="numpy") as file:
                tensors[name] = file.get_tensor(name)
    except (TypeError, AttributeError) as error:  # NumPy has no such type.
        raise InputError(f"{path} is quantised. Save it in floats of 16 bits or more.") from error
    except SafetensorError as error:
        raise _damaged(path) from error
    # Of two tied tensors, save_model stores one, and notes which the other equals.
    return tensors | {name: tensors[same] for name, same in notes.items() if same in tensors}


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is cut short or damaged. If it is still being written, try again.")
