"""A lesson file that its teacher goes on editing while it is served."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour import Tour, read_tour

T = TypeVar("T")


class Watched(Generic[T]):
    """What `build` makes of the file as it was last saved. `build` may refuse it."""

    def __init__(self, path: Path, build: Callable[[Tour], T]) -> None:
        self._path, self._build = path, build
        self._tour = read_tour(path)
        self._built, self._seen = build(self._tour), self._versions()

    def latest(self) -> T:
        """After a mistake, the class keeps the last version that worked, and the page says why."""
        # A mistake may be a missing image, whose name is not among those watched.
        if self._tour.mistake or self._versions() != self._seen:
            try:
                tour = read_tour(self._path)
                self._built, self._tour = self._build(tour), tour
            except InputError as error:
                mistake = str(error).replace(str(self._path), self._path.name)
                if mistake != self._tour.mistake:
                    self._tour = replace(self._tour, mistake=mistake)
                    self._built = self._build(self._tour)
            self._seen = self._versions()
        return self._built

    def _versions(self) -> list[object]:
        files = (self._path, *self._tour.images)
        return [file.exists() and (file.stat().st_mtime_ns, file.stat().st_size) for file in files]
