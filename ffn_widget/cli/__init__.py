"""The `ffn-widget` command."""

import sys
from typing import Annotated

import typer

from ffn_widget.cli import export, figure, homework, lab, params, serve
from ffn_widget.common.errors import InputError
from ffn_widget.common.version import VERSION

app = typer.Typer(
    help="An interactive lesson on the transformer’s feed-forward network.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)

app.command()(serve.serve)
app.command()(export.export)
app.command()(figure.figure)
app.command()(homework.homework)
app.command()(lab.lab)
app.command()(params.params)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ffn-widget {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """These come before any command."""


def main() -> None:
    """Bad input gives one line on stderr for each mistake, and exit status 2."""
    try:
        sys.exit(app(args=sys.argv[1:] or ["--help"], standalone_mode=False))
    except InputError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except typer.TyperException as error:
        problem = " ".join(error.format_message().split())
    for line in problem.splitlines():
        typer.echo(f"ffn-widget: {' '.join(line.split())}", err=True)
    sys.exit(2)
