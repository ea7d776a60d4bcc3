"""`ffn-widget homework`."""

from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.cli.options import Quiz, read_course
from ffn_widget.saving import write_file


def homework(
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT", help="NAME.xml for Moodle, NAME.zip for Canvas, NAME.html to print."
        ),
    ],
    variants: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="Variants of each problem.")
    ] = 30,
    seed: Annotated[
        int, typer.Option(min=0, max=999_999, metavar="S", help="Another seed gives another set.")
    ] = 0,
    url: Annotated[
        str | None,
        typer.Option(
            metavar="LESSON",
            help="The address of a live lesson or a --python export, for links in the feedback.",
        ),
    ] = None,
    quiz: Quiz = None,
) -> None:
    """Write homework that marks itself, with different numbers for each learner."""
    from ffn_widget.homework import files
    from ffn_widget.homework.assignment import Assignment, lesson_address
    from ffn_widget.lesson import Lesson

    course = read_course(quiz)
    if course.quiz:
        Lesson(course)  # It checks the quiz's links.
    work = Assignment(variants, seed, "" if url is None else lesson_address(url), course.quiz or ())
    for path, data in files(out, work).items():
        write_file(path, data)
        typer.echo(f"Wrote {path}.")
    if work.url:
        link = work.network_link(work.groups[0].variants[0])
        typer.echo(f"Check that a link from the feedback opens its network: {link}")
