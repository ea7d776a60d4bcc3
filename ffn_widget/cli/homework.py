"""`ffn-widget homework`."""

import secrets
from pathlib import Path
from typing import Annotated, Literal

import typer

from ffn_widget.cli.options import Language, Quiz, read_course
from ffn_widget.common import language
from ffn_widget.common.saving import write_files

MAX_SEED = 999_999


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
        int | None,
        typer.Option(
            min=0,
            max=MAX_SEED,
            metavar="S",
            help="The seed of an earlier set, to make it again.",
            show_default="a fresh one",
        ),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(
            metavar="LESSON",
            help="The address of a live lesson or a --python export, for links in the feedback.",
        ),
    ] = None,
    quiz: Quiz = None,
    problem: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this problem; repeat it for more: output, merged_weights, merged_bias, gap, "
            "gradient or parameters.",
        ),
    ] = None,
    notation: Annotated[
        Literal["rows", "columns"],
        typer.Option(case_sensitive=False, help="Write xW with rows, or Wx with columns."),
    ] = "rows",
    code: Language = language.ORIGINAL,
) -> None:
    """Write homework that marks itself, with different numbers for each learner."""
    from ffn_widget.lesson.answers import Lesson
    from ffn_widget.teaching.homework import files, problems
    from ffn_widget.teaching.homework.assignment import Assignment, lesson_address

    course = read_course(quiz)
    if course.quiz:
        Lesson(course)  # It checks the quiz's links.
    work = Assignment(
        variants,
        secrets.randbelow(MAX_SEED + 1) if seed is None else seed,
        url="" if url is None else lesson_address(url),
        quiz=course.quiz or (),
        problems=[problems.find(name) for name in problem or ()],
        columns=notation == "columns",
        language=language.checked(code),
    )
    write_files(written := files(out, work))
    for path in written:
        typer.echo(f"Wrote {path}.")
    if seed is None:
        typer.echo(
            f"--seed {work.seed} makes this set again. Keep it from learners: it gives the answers."
        )
    links = (work.network_link(group.variants[0]) for group in work.groups)
    if link := next(filter(None, links), ""):
        typer.echo(f"Check that a link from the feedback opens its network: {link}")
