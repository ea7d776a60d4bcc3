"""A lesson file that its teacher goes on editing while it is served."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour import Tour, read_tour
from ffn_widget.lesson.tour.report import Message, listed

T = TypeVar("T")


class Watched(Generic[T]):
    """What `build` makes of the file as it was last saved. `build` may refuse it."""

    def __init__(self, path: Path, build: Callable[[Tour], T]) -> None:
        self._path, self._build = path, build
        self._tour: Tour  # the last one that worked
        self._read()

    def latest(self) -> T:
        """After a mistake, the class keeps the last version that worked, and the page says why."""
        if any(_version(file) != version for file, version in self._versions.items()):
            try:
                self._read()
            except InputError as error:
                print(error, file=sys.stderr)
                # Mistakes in what hides text are found first. A later one might quote that text.
                first = (listed(self._path.name, self._mistakes[:1]) or str(error).split("\n"))[0]
                mistake = first.replace(str(self._path), self._path.name)
                self._built = self._build(replace(self._tour, mistake=mistake))
        return self._built

    def _read(self) -> None:
        self._versions = {self._path: _version(self._path)}
        self._mistakes: list[Message] = []
        tour = read_tour(self._path)
        self._versions |= {file: _version(file) for file in tour.report.images}
        self._mistakes = tour.report.mistakes
        for warning in tour.warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        self._built, self._tour = self._build(tour), tour


def _version(file: Path) -> tuple[int, int] | None:
    try:
        return file.stat().st_mtime_ns, file.stat().st_size
    except OSError:
        return None
