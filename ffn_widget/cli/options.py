"""What several commands share: a teacher's material, and progress on the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.views import Course

Quiz = Annotated[Path | None, typer.Option(help="A TOML file of your own quiz questions.")]


def read_course(quiz: Path | None) -> Course:
    from ffn_widget.views.quiz.questions import read_quiz

    return Course(quiz=read_quiz(quiz) if quiz else None)


class Progress:
    """A line on stderr for each new stage, and for each further quarter of a stage."""

    def __init__(self) -> None:
        self._last: tuple[str, int] | None = None

    def __call__(self, doing: str, share: float | None) -> None:
        if (stage := (doing, int(4 * (share or 0)))) != self._last:
            self._last = stage
            typer.echo(f"{doing}… {share or 0:.0%}", err=True)
