"""`ffn-widget lab`."""

from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.common.errors import InputError
from ffn_widget.common.saving import write_file


def lab(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The notebook, such as lab.ipynb.")],
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Fill in each exercise with its solution.")
    ] = False,
) -> None:
    """Write a notebook in which students write the FFN, and have each part checked."""
    from ffn_widget.teaching.lab.notebook import notebook

    if out.suffix != ".ipynb":
        raise InputError(f"A notebook’s name must end in .ipynb, and {out} does not.")
    if out.is_file() and out.read_bytes() != notebook(solutions):
        raise InputError(
            f"{out} exists, and may be your work or a handout. Choose another name, or delete it."
        )
    write_file(out, notebook(solutions))
    written = f"{out}, with the solutions" if solutions else out
    typer.echo(f"Wrote {written}. Open it in JupyterLab, or in another notebook program.")
