"""`ffn-widget serve`."""

import dataclasses
from typing import Annotated

import typer

from ffn_widget.cli.options import Language, LessonFile, NetworkFile, Quiz, read_course
from ffn_widget.cli.own_model import Heads, Tokenizer, read_models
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
            help="Your own checkpoint, a Hub id or a folder, to run; or “none”. Repeatable.",
            show_default="GPT-2 and SmolLM2-135M",
        ),
    ] = None,
    heads: Heads = None,
    tokenizer: Tokenizer = None,
    quiz: Quiz = None,
    lesson_file: LessonFile = None,
    network_file: NetworkFile = None,
    code: Language = language.ORIGINAL,
) -> None:
    """Run the live lesson."""
    from ffn_widget.lesson.answers import Lesson
    from ffn_widget.lesson.tour.watching import Watched

    offered = read_models([each for each in model or [] if each != "none"], heads, tokenizer)
    for source in offered:
        if isinstance(source, str):
            ModelFiles(source).config()  # A wrong name is the operator's to see, not a visitor's.
    course = dataclasses.replace(read_course(quiz, network_file), models=offered if model else None)
    usual = language.checked(code)
    lesson = Lesson(course, None, usual)
    watched = lesson_file and Watched(lesson_file, lambda tour: Lesson(course, tour, usual))
    from ffn_widget.live import server  # Panel takes seconds to load, so a refusal comes first.

    server.serve(
        watched.latest if watched else lambda: lesson,
        address,
        port,
        host or [],
        prefix,
        processes,
        announce=lambda url: typer.echo(f"The lesson is at {url}. Stop it with Ctrl+C."),
    )
