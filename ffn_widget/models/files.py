"""A model's files, from a folder or from the Hugging Face Hub."""

import json
import re
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.jobs.progress import Listener, is_followed, report, reporter
from ffn_widget.models.configs import MAX_CONFIG_BYTES, parse_config
from ffn_widget.models.hub import CONFIG, Forbidden, MissingFile, Repository

WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"
TOKENIZER = "tokenizer.json"
CHECKPOINT_SUFFIXES = (".pt", ".pth", ".ckpt", ".safetensors")
_FILE_SUFFIXES = (*CHECKPOINT_SUFFIXES, ".bin", ".json", ".pkl")


def read_config(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return parse_config(file.read(MAX_CONFIG_BYTES + 1))


def read_tensor(path: Path, name: str) -> Any:
    """The file is opened for each: one that stays mapped counts towards memory beside its copy."""
    import ml_dtypes  # noqa: F401 (It teaches NumPy bfloat16.)
    from safetensors import safe_open

    with safe_open(path, framework="numpy") as file:
        if re.match("F[468](_|$)", stored := file.get_slice(name).get_dtype()):
            raise InputError(
                f"{quoted(name, 80)} is quantised, as {stored}. Apply its scales, "
                "and save it in floats of 16 bits or more."
            )
        return file.get_tensor(name)


def names_a_file(source: str) -> bool:
    """Whether it is a file, or a mistyped path of one. Either way it must never go to the Hub."""
    path = Path(source).expanduser()
    return path.is_file() or (path.suffix.lower() in _FILE_SUFFIXES and not path.is_dir())


class ModelFiles:
    def __init__(self, source: str | Path) -> None:
        self.source = str(source)
        self._folder = Path(source).expanduser()
        self._hub = None if self._folder.is_dir() else Repository(self.source)
        self._wanted: dict[str, int] = {}  # the sizes of the files that are to be fetched
        self._fetched: dict[str, float] = {}  # and how much of each has come
        self._downloading = _("Downloading the model")  # Another thread may report it.

    def config(self) -> dict[str, Any]:
        if not self._hub and not self._on_disk(CONFIG):
            saved = [path for path in self._folder.iterdir() if path.suffix in CHECKPOINT_SUFFIXES]
            advice = f" If it holds your own GPT, name the file: {min(saved)}." if saved else ""
            raise MissingFile(f"{quoted(self.source, 100)} has no {CONFIG}.{advice}")
        return read_config(self.path(CONFIG))

    def path(self, name: str) -> Path:
        """Where the file is on disk, after downloading it if need be."""
        if found := self._on_disk(name):
            return found
        self._size(name)
        assert self._hub
        note = partial(self._note, reporter(), name) if is_followed() else None
        return self._hub.download(name, note)

    def _note(self, tell: Listener, name: str, count: float) -> None:
        """One share for all the files, which a restarted or twice-counted transfer cannot lower."""
        if size := self._wanted.get(name):
            self._fetched[name] = max(self._fetched.get(name, 0), min(count, size))
            share = sum(self._fetched.values()) / sum(self._wanted.values())
            tell(self._downloading, share)

    @cached_property
    def weight_names(self) -> list[str]:
        if self._on_disk(WEIGHTS):
            return [WEIGHTS]
        if self._on_disk(INDEX):
            return self._shards()
        try:
            self._size(WEIGHTS)
            return [WEIGHTS]
        except (MissingFile, Forbidden) as error:  # A mirror may forbid what it does not have.
            try:
                return self._shards()
            except (MissingFile, Forbidden):
                why = " Only safetensors weights are loaded, never pickles."
                raise InputError(f"{error}{why * isinstance(error, MissingFile)}") from error

    def _shards(self) -> list[str]:
        index = self.path(INDEX)
        try:
            names = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
            if all(Path(name).name == name for name in names):
                return names
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise InputError(f"{INDEX} must have a “weight_map” that names files beside it.")

    def download_size(self) -> int:
        """The bytes that loading the model would still have to fetch."""
        names = [TOKENIZER, *self.weight_names]
        self._wanted = {name: self._size(name) for name in names if not self._on_disk(name)}
        return sum(self._wanted.values())

    def identity(self) -> str:
        """Text that changes when one of the model's files does."""
        paths = [self.path(name).resolve() for name in (CONFIG, TOKENIZER, *self.weight_names)]
        return json.dumps([[str(p), p.stat().st_size, p.stat().st_mtime_ns] for p in paths])

    def discard(self, path: Path) -> bool:
        """Drop a damaged download, so that the next try fetches it. A folder is never touched."""
        if self._hub:
            path.resolve().unlink()
            path.unlink(missing_ok=True)
        return self._hub is not None

    def _on_disk(self, name: str) -> Path | None:
        if self._hub:
            return self._hub.cached(name)
        return self._folder / name if (self._folder / name).is_file() else None

    def _size(self, name: str) -> int:
        """Of a file that is not on disk."""
        if not self._hub:
            raise MissingFile(f"{quoted(self.source, 100)} has no {name}.")
        if not self._fetched:
            report(_("Asking the Hugging Face Hub"))
        return self._hub.size(name)
