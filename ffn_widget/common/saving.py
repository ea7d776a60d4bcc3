"""Writing files so that a failure leaves the old ones whole."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ffn_widget.common.errors import InputError


def write_file(path: Path, data: bytes) -> None:
    """Replace the file at `path`, or the one that it links to, in one step."""
    write_files({path: data})


def write_files(files: Mapping[Path, bytes]) -> None:
    """Files that belong together: none is replaced until all have been written as drafts."""
    targets = {path: Path(os.path.realpath(path)) for path in files}
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(_draft(target)) for path, target in targets.items()}
        for path, target in targets.items():
            with _naming(path):
                with suppress(FileNotFoundError):
                    target.open("r+b").close()  # Renaming would get past a file's own protection.
                drafts[path].write_bytes(files[path])
                if target.exists():
                    shutil.copymode(target, drafts[path])
        for path, target in targets.items():
            with _naming(path):
                drafts[path].replace(target)


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    # Not from `tempfile`: what that makes is for its owner alone, and a web server must read this.
    draft = target.parent / f".ffn-widget-{secrets.token_hex(8)}"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
