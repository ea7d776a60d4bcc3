"""A model's files, from a folder or from the Hugging Face Hub."""

import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ffn_widget.core.families import MAX_CONFIG_BYTES, parse_config
from ffn_widget.errors import InputError, quoted

Progress = Callable[[str, float], None]  # what is happening, and how far along it is, from 0 to 1

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"
TOKENIZER = "tokenizer.json"


class MissingFile(InputError):
    pass


def read_config(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return parse_config(file.read(MAX_CONFIG_BYTES + 1))


class ModelFiles:
    def __init__(self, source: str | Path, progress: Progress | None = None) -> None:
        self.source = str(source)
        self._folder = Path(source).expanduser() if Path(source).expanduser().is_dir() else None
        self._progress = progress

    def config(self) -> dict[str, Any]:
        return read_config(self.path(CONFIG))

    def path(self, name: str) -> Path:
        """Where the file is on disk, after downloading it if need be."""
        if found := self._on_disk(name):
            return found
        with self._hub(name) as download:
            return Path(download(self.source, name, tqdm_class=self._progress_bar(name)))

    def weight_names(self) -> list[str]:
        if self._on_disk(WEIGHTS):
            return [WEIGHTS]
        try:
            index = self.path(INDEX)
        except MissingFile:
            return [WEIGHTS]
        try:
            names = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
            if all(Path(name).name == name for name in names):
                return names
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise InputError(f"{INDEX} must have a “weight_map” that names files beside it.")

    def download_size(self) -> int:
        """The bytes that loading the model would still have to fetch."""
        size = 0
        for name in [TOKENIZER, *self.weight_names()]:
            if not self._on_disk(name):
                with self._hub(name) as download:
                    size += download(self.source, name, dry_run=True).file_size
        return size

    def discard(self, path: Path) -> bool:
        """Drop a damaged download, so that the next try fetches it. A folder is never touched."""
        if self._folder is None:
            path.resolve().unlink()
            path.unlink(missing_ok=True)
        return self._folder is None

    def _on_disk(self, name: str) -> Path | None:
        if self._folder:
            return self._folder / name if (self._folder / name).is_file() else None
        from huggingface_hub import try_to_load_from_cache

        with self._hub(name):
            cached = try_to_load_from_cache(self.source, name)
        return Path(cached) if isinstance(cached, str) else None

    @contextmanager
    def _hub(self, name: str) -> Iterator[Callable[..., Any]]:
        """The Hub's download function, with its failures put into words."""
        why = " Only safetensors weights are loaded, never pickles." if name == WEIGHTS else ""
        missing = MissingFile(f"{quoted(self.source, 100)} has no {name}.{why}")
        if self._folder:
            raise missing
        from huggingface_hub import errors, hf_hub_download

        model = quoted(self.source, 100)
        try:
            yield hf_hub_download
        except errors.RemoteEntryNotFoundError as error:
            raise missing from error
        except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
            raise InputError(
                f"{model} is neither a folder nor a public model on the Hugging Face Hub."
            ) from error
        except Exception as error:  # The HTTP client's own errors come through unwrapped.
            response = getattr(
                error.__cause__ or error, "response", getattr(error, "response", None)
            )
            if response is not None and response.status_code in (401, 403, 404):
                if name != CONFIG:  # A mirror may say “forbidden” for a file that is not there.
                    raise missing from error
                raise InputError(
                    f"The Hugging Face Hub has no model {model} that is open to you."
                ) from error
            raise InputError(
                f"Could not download {name} of {model} ({type(error).__name__}). "
                "Check the network connection and the free disk space, then try again."
            ) from error

    def _progress_bar(self, name: str) -> type | None:
        from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

        report = self._progress
        if report is None:
            return None

        class Reporter(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                options |= {"file": io.StringIO(), "disable": False}
                super().__init__(*args, **options)  # type: ignore[no-untyped-call]

            def display(self, *_: Any, **__: Any) -> None:
                if report and self.total:
                    report(f"Downloading {name}", self.n / self.total)

        return Reporter
