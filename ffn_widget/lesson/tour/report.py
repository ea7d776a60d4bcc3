"""What a teacher is told about a lesson's file, by line."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

Message = tuple[int, str]  # with its line


@dataclass
class Report:
    """A mistake would make the lesson wrong. A warning names what is left out or not understood."""

    mistakes: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    images: list[Path] = field(default_factory=list)  # the missing ones too

    def refuse(self, line: int, message: str) -> None:
        self.mistakes.append((line, message))

    def warn(self, line: int, message: str) -> None:
        self.warnings.append((line, message))


def listed(file: str, messages: Iterable[Message]) -> list[str]:
    start = f"{file}: " if file else ""
    return [f"{start}Line {line}: {message}" for line, message in sorted(set(messages))]
