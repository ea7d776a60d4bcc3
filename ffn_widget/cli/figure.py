"""`ffn-widget figure`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.cli.options import Progress
from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.saving import write_file


def figure(
    link: Annotated[
        str,
        typer.Argument(
            help="A link from Share, or its query, such as 'view=collapse&figure=output'."
        ),
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT.svg")],
) -> None:
    """Write one figure as SVG, as Share's Save as SVG does."""
    from ffn_widget.export.drawing import figure_svg
    from ffn_widget.jobs.progress import reporting_to
    from ffn_widget.lesson.answers import Lesson
    from ffn_widget.ui.link import Link

    if out.suffix.lower() != ".svg" or out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: name an .svg file in a folder that exists.")
    in_snippet = re.search(r'<iframe[^>]* src="([^"]*)"', link)
    if "=" not in link or (link.lstrip().startswith("<") and not in_snippet):
        raise InputError(
            f"{quoted(link)} is not a link to a state. "
            "Give one in quotes, such as 'view=collapse&figure=output'."
        )
    with reporting_to(Progress()):
        svg = figure_svg(Lesson(), Link.parse(in_snippet[1] if in_snippet else link.strip()))
    write_file(out, svg.encode())
    typer.echo(f"Wrote {out}.")
