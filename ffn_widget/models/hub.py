"""One revision of a model on the Hugging Face Hub, with the Hub's failures put into words."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.jobs.progress import report

CONFIG = "config.json"


class MissingFile(InputError):
    pass


class Forbidden(InputError):
    pass


class Repository:
    """Every file comes from the commit of the config, even if the model is changed meanwhile."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._commit: str | None = None
        self._sizes: dict[str, int] = {}

    def _revision(self, file: str) -> str | None:
        if self._commit is None and file != CONFIG:
            self._commit = (self.cached(CONFIG) or self.download(CONFIG, None)).parent.name
        return self._commit

    def _pinned(self, path: str) -> Path:
        self._commit = Path(path).parent.name  # The cache has a folder for each commit.
        return Path(path)

    def cached(self, file: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        revision = self._revision(file)
        with self._explained(file):
            path = try_to_load_from_cache(self._name, file, revision=revision)
        return self._pinned(path) if isinstance(path, str) else None

    def size(self, file: str) -> int:
        """A Hub that is busy or out of reach is asked again, as the library sees fit."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        revision = self._revision(file)
        if file not in self._sizes:
            with self._explained(file), _without_long_waits():
                url = hf_hub_url(self._name, file, revision=revision)
                self._sizes[file] = get_hf_file_metadata(url, retry_on_errors=True).size or 0
        return self._sizes[file]

    def download(self, file: str, note: Callable[[float], None] | None) -> Path:
        """`note` is told counts of bytes, perhaps by another thread. Without it, a bar is drawn."""
        from huggingface_hub import hf_hub_download

        self.size(file)
        with self._explained(file), _without_long_waits():
            bar = _reporter(note) if note else None
            path = hf_hub_download(self._name, file, revision=self._commit, tqdm_class=bar)
        return self._pinned(path)

    @contextmanager
    def _explained(self, file: str) -> Iterator[None]:
        from huggingface_hub import errors

        try:
            yield
        except errors.RevisionNotFoundError as error:
            if config := self._commit and self.cached(CONFIG):
                config.unlink()  # It would pin the next try to the same lost commit.
            raise InputError(
                f"{quoted(self._name, 100)} has been replaced on the Hub. Try again."
            ) from error
        except Exception as error:  # The HTTP client's own errors come through unwrapped.
            wrapped = isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__
            raise _in_words(wrapped or error, quoted(self._name, 100), file) from error


@contextmanager
def _without_long_waits() -> Iterator[None]:
    """The library would sleep for as long as the Hub tells it to, five times and in silence."""
    from huggingface_hub import get_session

    thread, hooks = threading.current_thread(), get_session().event_hooks["response"]

    def inspect(response: Any) -> None:
        if threading.current_thread() is not thread:  # The whole program shares the session.
            return
        if response.status_code == 429 or (response.is_error and "Retry-After" in response.headers):
            response.raise_for_status()
        if response.is_server_error:
            report(_("The Hugging Face Hub is busy. Asking again"))

    hooks.append(inspect)
    try:
        yield
    finally:
        hooks.remove(inspect)


def _in_words(error: BaseException, model: str, file: str) -> InputError:
    from huggingface_hub import errors

    status = getattr(getattr(error, "response", None), "status_code", 0)
    log_in = "log in with “hf auth login”"
    if isinstance(error, errors.OfflineModeIsEnabled):
        return InputError(
            f"Offline mode is on, and {file} of {model} is not on this computer. "
            "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE to download it."
        )
    if isinstance(error, errors.GatedRepoError):
        return InputError(
            f"{model} is gated. Accept its terms on its Hugging Face page, then {log_in}."
        )
    unknown = errors.HFValidationError | errors.RepositoryNotFoundError
    absent = isinstance(error, errors.RemoteEntryNotFoundError)
    if isinstance(error, unknown) or (status == 404 and file == CONFIG and not absent):
        return InputError(
            f"{model} is neither a folder nor a public model on the Hugging Face Hub. "
            f"Check its spelling; if it is private, {log_in}."
        )
    if status == 404:
        return MissingFile(f"{model} has no {file}.")
    if status == 401:
        return InputError(f"The Hub did not accept your token for {model} (401). Please {log_in}.")
    if status == 403:
        return Forbidden(
            f"The Hub refused access to {file} of {model} (403 Forbidden). Check that your "
            "token may read it, and that no proxy or mirror withholds it."
        )
    if status == 429:
        return InputError(
            _(
                "The Hugging Face Hub is limiting your requests (it answered 429 for %(model)s). "
                "Try again in a few minutes.",
                model=model,
            )
        )
    if status:
        return InputError(
            _(
                "The Hugging Face Hub is unavailable (it answered %(status)s for %(model)s). "
                "Try again in a few minutes.",
                status=status,
                model=model,
            )
        )
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return InputError(
            f"Could not save {file} of {model}: {error.strerror}. "
            "Check the Hugging Face cache folder, or set HF_HOME to another."
        )
    return InputError(
        _(
            "Could not download %(file)s of %(model)s (%(cause)s). "
            "Check the network connection, then try again.",
            file=file,
            model=model,
            cause=type(error).__name__,
        )
    )


def _reporter(note: Callable[[float], None]) -> type:
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options |= {"file": io.StringIO(), "disable": False}
            super().__init__(*args, **options)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            # Not in `display`, which runs under a lock that an exception would leave held.
            self.n += n or 0
            note(self.n)

    return Reporter
