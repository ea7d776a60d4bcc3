"""Homework that marks itself, as the files that Moodle, Canvas or a printer take."""

import re
from pathlib import Path

from ffn_widget.common import language
from ffn_widget.common.errors import InputError
from ffn_widget.teaching.homework.assignment import Assignment
from ffn_widget.teaching.homework.canvas import package


def files(out: Path, work: Assignment) -> dict[Path, bytes]:
    """What to write where. The suffix chooses the format."""
    with language.using(work.language):
        return _files(out, work)


def _files(out: Path, work: Assignment) -> dict[Path, bytes]:
    match out.suffix.lower():
        case ".xml":
            return {out: work.render("moodle.xml", minus="-").encode()}
        case ".zip":
            return {out: package(work)}
        case ".html" | ".htm":
            key = out.with_stem(f"{out.stem}-key")
            paper = {
                out: work.render("sheets.html").encode(),
                key: work.render("key.html").encode(),
            }
            return paper | _earlier_key(key, paper[key])
    raise InputError(
        f"Cannot write {out}: end its name in .xml for Moodle, .zip for Canvas or .html for paper."
    )


def _earlier_key(path: Path, new: bytes) -> dict[Path, bytes]:
    """Another set's key is kept. Its sheets may be printed, and nothing else holds its seed."""
    old = path.read_bytes() if path.is_file() else b""
    seed, new_seed = (re.findall(rb'data-seed="(\d+)"', each) for each in (old, new))
    is_other = seed and seed != new_seed
    return {path.with_stem(f"{path.stem}-{int(seed[0])}"): old} if is_other else {}
