"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from ffn_widget.errors import InputError


def write_file(path: Path, data: bytes) -> None:
    """Replace the file at `path`, or the one that it links to, in one step."""
    target = Path(os.path.realpath(path))
    # Not from `tempfile`: what that makes is for its owner alone, and a web server must read this.
    draft = target.parent / f".ffn-widget-{secrets.token_hex(8)}"
    try:
        with suppress(FileNotFoundError):
            target.open("r+b").close()  # Renaming would get past a file's own protection.
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
