"""What several commands share: a teacher's material, and progress on the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.views import Course

Quiz = Annotated[Path | None, typer.Option(help="A TOML file of your own quiz questions.")]
Language = Annotated[
    str, typer.Option("--language", metavar="CODE", help="The learners’ language: en, es or zh.")
]
LessonFile = Annotated[
    Path | None, typer.Option("--lesson", help="A Markdown file of your own guided lesson.")
]
NetworkFile = Annotated[
    Path | None, typer.Option("--ffn", help="A safetensors file of your own network’s state dict.")
]


def read_course(quiz: Path | None, network_file: Path | None = None) -> Course:
    from ffn_widget.cli.network_file import read_network
    from ffn_widget.views.quiz.questions import read_quiz

    return Course(
        quiz=read_quiz(quiz) if quiz else None,
        network=read_network(network_file) if network_file else None,
    )


class Progress:
    """A line on stderr for each new stage, and for each further quarter of a stage."""

    def __init__(self) -> None:
        self._last: tuple[str, int] | None = None

    def __call__(self, doing: str, share: float | None) -> None:
        if (stage := (doing, int(4 * (share or 0)))) != self._last:
            self._last = stage
            typer.echo(f"{doing}…" if share is None else f"{doing}… {share:.0%}", err=True)
