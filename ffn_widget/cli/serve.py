"""`ffn-widget serve`."""

import dataclasses
from typing import Annotated

import typer

from ffn_widget.cli.options import Language, LessonFile, NetworkFile, Quiz, read_course
from ffn_widget.common import language
from ffn_widget.models.files import ModelFiles


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 5006,
    address: Annotated[str, typer.Option(help="Where to listen.")] = "127.0.0.1",
    host: Annotated[
        list[str] | None,
        typer.Option(help="A public NAME or NAME:PORT that visitors use. Repeatable."),
    ] = None,
    prefix: Annotated[str, typer.Option(help="Serve at PREFIX/app.")] = "",
    processes: Annotated[
        int, typer.Option(min=1, max=64, help="More than 1 needs Linux or macOS.")
    ] = 1,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="A Hub id or folder that visitors may run, or “none”. Repeatable.",
            show_default="GPT-2 and SmolLM2-135M",
        ),
    ] = None,
    quiz: Quiz = None,
    lesson_file: LessonFile = None,
    network_file: NetworkFile = None,
    code: Language = language.ORIGINAL,
) -> None:
    """Run the live lesson."""
    from ffn_widget.lesson.answers import Lesson
    from ffn_widget.lesson.tour.watching import Watched
    from ffn_widget.live import server

    offered = None if model is None else [source for source in model if source != "none"]
    for source in offered or []:
        ModelFiles(source).config()  # A wrong name is the operator's to see, not a visitor's.
    course = dataclasses.replace(read_course(quiz, network_file), models=offered)
    usual = language.checked(code)
    lesson = Lesson(course, None, usual)
    watched = lesson_file and Watched(lesson_file, lambda tour: Lesson(course, tour, usual))
    server.serve(
        watched.latest if watched else lambda: lesson,
        address,
        port,
        host or [],
        prefix,
        processes,
        announce=lambda url: typer.echo(f"The lesson is at {url}. Stop it with Ctrl+C."),
    )
